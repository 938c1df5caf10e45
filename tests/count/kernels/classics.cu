// The seven kernels that every course profiles.
//@ let side = 512
//@ let n = side * side
//@ buffer float x[n] = i % 2
//@ buffer float y[n]
//@ buffer float total[1] = 0
//@ launch copy<<<cover(n), 256>>>(x, y, n)
//@ launch strided_copy<<<cover(n / 4), 256>>>(x, y, n / 4, 4)
//@ launch transpose_naive<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(x, y, side)
//@ launch transpose_tiled<32><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(x, y, side)
//@ launch transpose_tiled<33><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(x, y, side)
//@ launch reduce_interleaved<<<cover(n), 256>>>(x, total)
//@ launch reduce_sequential<<<cover(n), 256>>>(x, total)
//@ expect total == n
__global__ void copy(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i];
}

__global__ void strided_copy(const float *x, float *y, int n, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i * stride];
}

__global__ void transpose_naive(const float *in, float *out, int n)
{
    int x = blockIdx.x * 32 + threadIdx.x, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        out[x * n + top + y] = in[(top + y) * n + x];
}

template <int WIDTH> __global__ void transpose_tiled(const float *in, float *out, int n)
{
    __shared__ float tile[32][WIDTH];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}

__global__ void reduce_interleaved(const float *x, float *total)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = x[blockIdx.x * blockDim.x + t];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        int at = 2 * step * t;
        if (at < blockDim.x)
            part[at] += part[at + step];
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}

__global__ void reduce_sequential(const float *x, float *total)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = x[blockIdx.x * blockDim.x + t];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] += part[t + half];
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}
