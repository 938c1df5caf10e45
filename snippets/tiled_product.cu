// tiled_product: a matrix product that stages tiles in shared memory.
// Try TILE 8 and 32, and watch the shared memory, the occupancy and the time.
#define TILE 16
//@ let n = 8 * 32
//@ buffer float a[n][n] = random()
//@ buffer float b[n][n] = random()
//@ buffer float c[n][n]
//@ launch product<<<cover(n, n), dim3(TILE, TILE)>>>(a, b, c, n)
//@ expect c ~= dot(a + row * n, b + col, n)
__global__ void product(const float *a, const float *b, float *c, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = col < n && start + y < n ? b[(start + y) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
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
