// matrix_vector: "how much faster will shared memory make it?"
// Less than one hopes. `staged` keeps x there, but the cache held x
// already, and the matrix is read once either way. ^T compares
// them. Then try a[i * n + k], where a warp reads 32 rows.
//@ let n = on_gpu ? 8192 : 512
//@ buffer float a[n][n] = (row + col) % 4
//@ buffer float x[n] = 2
//@ buffer float y[n]
//@ buffer float z[n]
//@ launch plain<<<n / 64, 64>>>(a, x, y, n)
//@ launch staged<<<n / 64, 64, n * sizeof(float)>>>(a, x, z, n)
//@ expect y == 3 * n
//@ expect z == y[i]
__device__ float times(const float *a, const float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k * n + i] * x[k]; // a is stored by columns
    return sum;
}

__global__ void plain(float *a, float *x, float *y, int n)
{
    y[blockIdx.x * blockDim.x + threadIdx.x] = times(a, x, n);
}

__global__ void staged(float *a, float *x, float *y, int n)
{
    extern __shared__ float near[];
    for (int k = threadIdx.x; k < n; k += blockDim.x)
        near[k] = x[k];
    __syncthreads();
    y[blockIdx.x * blockDim.x + threadIdx.x] = times(a, near, n);
}
