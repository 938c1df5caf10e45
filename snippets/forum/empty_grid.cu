// empty_grid: "it works for large arrays, but not for small ones".
// Division of integers rounds down: 100 / 256 is a grid of 0, which
// is refused. Try n = 1000, where the last elements are left out.
// Cure: round up, with (n + 255) / 256.
//@ let n = 100
//@ buffer int x[n]
//@ launch number<<<n / 256, 256>>>(x, n)
//@ expect x == i
__global__ void number(int *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = i;
}
