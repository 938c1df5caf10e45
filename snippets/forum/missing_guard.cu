// missing_guard: "the results are right, so the kernel is right".
// 1024 threads run for 1000 elements. A GPU raises no error for a
// write just past the end: it lands in whatever lies there.
// Cure: put `if (i < n)` before the write.
//@ let n = 1000
//@ buffer int x[n]
//@ launch number<<<cover(n), 256>>>(x, n)
//@ expect x == i
__global__ void number(int *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = i;
}
