//@ buffer float4 x[1024] = make_float4(i, 0, 0, 0)
//@ buffer float y[1024]
//@ buffer float z[1024]
//@ launch through_the_library<<<4, 128>>>(x, y)
//@ expect y == (i ^ 127)
//@ launch by_hand<<<8, 128>>>(y, z)
//@ expect z == (i ^ 127) + 1
#include <cooperative_groups.h>
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void through_the_library(const float4 *x, float *y)
{
    __shared__ float4 tile[128];
    __shared__ Barrier barrier;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, block.size());
    for (int at = blockIdx.x * 256, end = at + 256; at < end; at += 128) {
        block.sync();
        cuda::memcpy_async(block, tile, x + at, sizeof tile, barrier);
#ifdef NO_WAIT
        (void)barrier.arrive();
#else
        barrier.arrive_and_wait();
#endif
        y[at + threadIdx.x] = tile[127 - threadIdx.x].x;
    }
}

// The only arrival comes before the copy, so the bytes alone hold the others back.
__global__ void by_hand(const float *y, float *z)
{
    __shared__ __align__(16) float tile[128];
    __shared__ unsigned long long barrier;
    int t = threadIdx.x, at = blockIdx.x * 128;
#if __CUDA_ARCH__ >= 900
    unsigned to = __cvta_generic_to_shared(tile), gate = __cvta_generic_to_shared(&barrier), open = 0;
    if (t == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
                     "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 512;" ::"r"(gate) : "memory");
    __syncthreads();
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 100;"
                 "@!p cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2]; }"
                 ::"r"(to), "l"(y + at), "r"(gate), "r"(t) : "memory");
    while (!open)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                     : "=r"(open) : "r"(gate) : "memory");
    tile[t] += 1;
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (t == 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;"
                     "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::"l"(z + at), "r"(to) : "memory");
#else
    z[at + t] = y[at + t] + 1;
#endif
}
