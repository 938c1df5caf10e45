// tiled_product: a matrix product with tiles in shared memory.
// Each value is fetched once for a block, and used TILE times.
// Sweep TILE=8,16,32 (Alt+Q). Drop a __syncthreads(), and press ^K.
#define TILE 16
//@ let n = on_gpu ? 1024 : 128
//@ buffer float a[n][n] = random()
//@ buffer float b[n][n] = random()
//@ buffer float c[n][n]
//@ launch product<<<cover(n, n), dim3(TILE, TILE)>>>(a, b, c, n)
//@ expect c ~= dot(a + row * n, b + col, n)
__global__ void product(float *a, float *b, float *c, int n)
{
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int at = 0; at < n; at += TILE) {
        as[y][x] = row < n && at + x < n ? a[row * n + at + x] : 0;
        bs[y][x] = col < n && at + y < n ? b[(at + y) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}

__device__ double dot(const float *row, const float *column, int n)
{
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += (double)row[k] * column[k * n];
    return sum;
}
