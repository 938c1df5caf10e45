// grid_stride: a loop that lets any grid cover any length.
// Each thread steps on by the size of the whole grid, so neighbours
// still touch neighbours. Try grids of 1, sm_count and cover(n):
// the result stays right, and only the time changes (^T).
//@ let n = on_gpu ? 1 << 24 : 1 << 18
//@ buffer float x[n] = i % 1000
//@ launch twice<<<8 * sm_count, 256>>>(x, n)
//@ expect x == 2 * (i % 1000)
__global__ void twice(float *x, int n)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride)
        x[i] *= 2;
}
