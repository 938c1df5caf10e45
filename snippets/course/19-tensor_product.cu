// tensor_product: a matrix product on the tensor cores.
// A warp multiplies 16 x 16 tiles of halves in one call, and sums in
// float. n must be a multiple of 16. Compare it with tiled_product on
// a GPU. Try a = 2049, which a half cannot hold, and look at c.
#include <mma.h>
using namespace nvcuda::wmma;
//@ let n = on_gpu ? 1024 : 64
//@ buffer half a[n][n] = row % 7
//@ buffer half b[n][n] = col % 5
//@ buffer float c[n][n]
//@ launch product<<<dim3(n / 16, n / 16), 32>>>(a, b, c, n)
//@ expect c == n * (row % 7) * (col % 5)
__global__ void product(half *a, half *b, float *c, int n)
{
    fragment<matrix_a, 16, 16, 16, half, row_major> a_tile;
    fragment<matrix_b, 16, 16, 16, half, row_major> b_tile;
    fragment<accumulator, 16, 16, 16, float> sum;
    int row = blockIdx.y * 16, col = blockIdx.x * 16;
    fill_fragment(sum, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(a_tile, a + row * n + k, n);
        load_matrix_sync(b_tile, b + k * n + col, n);
        mma_sync(sum, a_tile, b_tile, sum);
    }
    store_matrix_sync(c + row * n + col, sum, n, mem_row_major);
}
