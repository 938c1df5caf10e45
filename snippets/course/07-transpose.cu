// transpose: shared memory turns scattered writes into rows.
// `naive` reads rows but writes columns. `tiled` turns a tile round
// in shared memory, and reads and writes rows. ^T compares them.
// Try PAD 0 for a bank conflict (Alt+K), or sweep PAD=0..4 (Alt+Q).
#define PAD 1
//@ let n = on_gpu ? 4096 : 256
//@ buffer int a[n][n] = i
//@ buffer int b[n][n]
//@ buffer int c[n][n]
//@ launch naive<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(a, b, n)
//@ launch tiled<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(a, c, n)
//@ expect b == col * n + row
//@ expect c == b[i]
__global__ void naive(const int *in, int *out, int n)
{
    int x = blockIdx.x * 32 + threadIdx.x, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        out[x * n + top + y] = in[(top + y) * n + x];
}

__global__ void tiled(const int *in, int *out, int n)
{
    __shared__ int tile[32][32 + PAD];
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}
