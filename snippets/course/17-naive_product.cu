// naive_product: a matrix product, one thread for each result.
// Each thread reads a whole row and a whole column from global
// memory. Time it (^T), then open tiled_product. Try swapping `row`
// and `col` in the first two lines, and see the sectors with Alt+K.
//@ let n = on_gpu ? 1024 : 128
//@ buffer float a[n][n] = row + 1
//@ buffer float b[n][n] = col % 8
//@ buffer float c[n][n]
//@ launch product<<<cover(n, n), dim3(32, 8)>>>(a, b, c, n)
//@ expect c ~= 1.0 * n * (row + 1) * (col % 8)
__global__ void product(float *a, float *b, float *c, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
