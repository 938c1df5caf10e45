// Each kernel has one mistake, on a line of its own. Tests find a line by the kernel's name.
#include <assert.h>

#include "faults.cuh"

#define KERNEL extern "C" __global__ void
#define ARGUMENTS int *x, int *other, int n
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__constant__ int table[8];
extern __shared__ int dynamic[];
__device__ __noinline__ int endless(volatile int *x, int depth) { int kept = *x; return kept ? kept : endless(x, depth + 1) * *x + depth; }

KERNEL unguarded(ARGUMENTS) { x[INDEX] = 2 * other[INDEX] + x[INDEX] + 1; }
KERNEL off_by_one(ARGUMENTS) { if (INDEX < n) x[INDEX] = other[INDEX + 1]; }
KERNEL before_start(ARGUMENTS) { x[0] = x[-n]; }
KERNEL far_out(ARGUMENTS) { x[n * 100000ll] = 1; }
KERNEL through_other(ARGUMENTS) { x[0] = *other; }
KERNEL past_constant(ARGUMENTS) { x[0] = table[n]; }
KERNEL in_own_header(ARGUMENTS) { x[0] = element(x, n); }
KERNEL misaligned(ARGUMENTS) { x[0] = *(int *)((char *)x + n); }
KERNEL misaligned_vector(ARGUMENTS) { __stcg((int4 *)(x + n), make_int4(1, 2, 3, 4)); }
KERNEL past_dynamic(ARGUMENTS) { dynamic[n] = 1; __syncthreads(); x[0] = dynamic[1]; }
KERNEL past_static(ARGUMENTS) { __shared__ int tile[64]; tile[n] = 1; __syncthreads(); x[0] = tile[1]; }
KERNEL past_local(ARGUMENTS) { volatile int own[8]; own[n] = 1; x[0] = own[x[1]]; }
KERNEL traps(ARGUMENTS) { if (INDEX == n) __trap(); }
KERNEL asserts(ARGUMENTS) { assert(INDEX != n); }
KERNEL recurses(ARGUMENTS) { x[1] = endless(x, 0); }
KERNEL calls_nothing(ARGUMENTS) { x[0] = ((int (*)(int))other)(n); }
KERNEL frees_twice(ARGUMENTS) { void *volatile p = malloc(8); free(p); free(p); }
KERNEL deadlocks(ARGUMENTS) { if (threadIdx.x < n) x[0] = __shfl_down_sync(~0u, n, 1);
    __syncthreads(); }
KERNEL no_texture(ARGUMENTS) { x[0] = tex1Dfetch<int>(n, 0); }
KERNEL unknown(ARGUMENTS) { if (n) asm volatile("prmt.b32.f4e %0, %1, %1, %1;" : "=r"(x[0]) : "r"(n)); }
KERNEL reads_clock(ARGUMENTS) { long long end = clock64() + n; while (clock64() < end) {} }

// These headers take long to compile.
#ifdef WANT_in_header
#include <cuda_fp16.h>
KERNEL in_header(ARGUMENTS) { atomicAdd((__half *)x + 2 * n, __float2half(1)); }
#endif
#ifdef WANT_syncs_grid
#include <cooperative_groups.h>
KERNEL syncs_grid(ARGUMENTS) { cooperative_groups::this_grid().sync(); }
#endif
