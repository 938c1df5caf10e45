// coalescing: a warp is fastest when it reads neighbouring addresses.
// Both launches read n floats. Memory comes in sectors of 32 bytes,
// so at a stride of 8 a warp fetches 32 sectors in place of 4.
// Alt+W draws the sectors, and ^T times both. Try strides 2 and 16.
//@ let n = on_gpu ? 1 << 23 : 1 << 14
//@ let stride = 8
//@ buffer float x[n * stride] = i % 1024
//@ buffer float near[n]
//@ buffer float far[n]
//@ launch together<<<cover(n), 256>>>(x, near, n)
//@ launch apart<<<cover(n), 256>>>(x, far, n, stride)
//@ expect near == x[i]
//@ expect far == x[i * stride]
__global__ void together(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i];
}

__global__ void apart(const float *x, float *y, int n, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i * stride];
}
