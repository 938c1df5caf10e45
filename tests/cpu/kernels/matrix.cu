// Small integers multiply and add exactly, so they show the layouts; random fractions show the rounding.
#include <cuda_bf16.h>
#include <mma.h>

#include "suite.cuh"

using namespace nvcuda::wmma;

const int STRIDE = 32, SIZE = 16 * STRIDE;

__device__ __align__(32) char global_tiles[THREADS / BLOCK][3][SIZE * 4];

template <typename In, typename Sum, typename ALayout, typename BLayout>
__device__ f32 product(char (*tiles)[SIZE * 4], layout_t layout, bool exact, bool from_registers = false)
{
    In *a = (In *)tiles[0], *b = (In *)tiles[1];
    Sum *c = (Sum *)tiles[2];
    __syncthreads();
    for (int i = threadIdx.x, k = 0; i < SIZE; i += BLOCK, k += 3) {
        a[i] = In(exact ? f32(in_count(k) % 7) - 3 : in_range(k, 1));
        b[i] = In(exact ? f32(in_count(k + 1) % 7) - 3 : in_range(k + 1, 1));
        c[i] = Sum(f32(in_count(k + 2)));
    }
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, In, ALayout> left;
    fragment<matrix_b, 16, 16, 16, In, BLayout> right;
    fragment<accumulator, 16, 16, 16, Sum> sum;
    load_matrix_sync(left, a, STRIDE);
    load_matrix_sync(right, b + 16, STRIDE);
    load_matrix_sync(sum, c, STRIDE, layout);
    mma_sync(sum, left, right, sum);
    __syncthreads();
    if (threadIdx.x < 32) store_matrix_sync(c, sum, 16, layout);
    __syncthreads();
    return from_registers ? f32(sum.x[threadIdx.x / 32]) : f32(c[threadIdx.x]);
}

__device__ u32 small_pair(int slot) { return bits_of(__floats2half2_rn(in_count(slot) % 5, in_count(slot) % 7)); }

SUITE
{
    __shared__ __align__(32) char shared[3][SIZE * 4];
    auto global = global_tiles[blockIdx.x];
    EXACT(product<half, f32, row_major, col_major>(shared, mem_row_major, true))
    EXACT(product<half, f32, col_major, row_major>(global, mem_col_major, true))
    EXACT(product<half, half, row_major, row_major>(global, mem_row_major, true))
    EXACT(product<half, f32, col_major, col_major>(shared, mem_row_major, true, true))
    NEAR(0x1p-21, 0x1p-19, product<half, f32, row_major, col_major>(global, mem_row_major, false))
    NEAR(0x1p-9, 0x1p-9, product<half, half, row_major, col_major>(shared, mem_row_major, false))

    u32 rows[4], address = __cvta_generic_to_shared(shared[0] + threadIdx.x % 32 * 32);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(rows[0]), "=r"(rows[1]), "=r"(rows[2]), "=r"(rows[3]) : "r"(address) : "memory");
    PUT("ldmatrix.x4", rows[threadIdx.x / 32 % 4])
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(rows[0]), "=r"(rows[1]) : "r"(address) : "memory");
    PUT("ldmatrix.trans", rows[threadIdx.x / 32 % 2])
    f32 d[4] = {1, 2, 3, 4};
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(small_pair(0)), "r"(small_pair(1)), "r"(small_pair(2)));
    PUT("mma.m16n8k8", d[0] + 64 * d[1] + 4096 * d[2] - d[3])
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(small_pair(0)), "r"(small_pair(1)), "r"(small_pair(2)), "r"(small_pair(3)), "r"(small_pair(4)), "r"(small_pair(5)));
    PUT("mma.m16n8k16", d[0] + 64 * d[1] + 4096 * d[2] - d[3])
    EXACT(product<__nv_bfloat16, f32, row_major, col_major>(shared, mem_row_major, true))
#endif
}
