// histogram: atomics in global memory, and in shared memory first.
// `direct` sends every count to 64 addresses that all blocks share.
// `staged` counts within the block, and sends 64 sums. ^T compares
// them. Try x = 7, where all threads want the same bin.
//@ let n = on_gpu ? 1 << 24 : 1 << 16
//@ buffer int x[n] = 32 * (random() + random())
//@ buffer int a[64] = 0
//@ buffer int b[64] = 0
//@ launch direct<<<cover(n), 256>>>(x, a, n)
//@ launch staged<<<cover(n / 64), 256>>>(x, b, n)
//@ expect b == a[i]
__global__ void direct(const int *x, int *bins, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[x[i] % 64], 1);
}

__global__ void staged(const int *x, int *bins, int n)
{
    __shared__ int mine[64];
    int t = threadIdx.x, first = blockIdx.x * blockDim.x + t;
    if (t < 64)
        mine[t] = 0;
    __syncthreads();
    for (int i = first; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&mine[x[i] % 64], 1);
    __syncthreads();
    if (t < 64)
        atomicAdd(&bins[t], mine[t]);
}
