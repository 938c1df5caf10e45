// saxpy: one thread for each element of y = a * x + y.
// Take away `if (i < n)` and read Errors. Alt+G has more lessons.
//@ let n = 1000
//@ buffer float x[n] = i
//@ buffer float y[n] = 1
//@ launch saxpy<<<cover(n), 256>>>(2, x, y, n)
//@ expect y == 2 * i + 1
__global__ void saxpy(float a, const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
