// libcu++'s atomics, barriers and pipelines.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "suite.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

__device__ u32 source[THREADS];

SUITE
{
    __shared__ u32 stages[2][BLOCK], count;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    u32 t = threadIdx.x, *own = source + blockIdx.x * BLOCK, sum = 0;
    own[t] = in_u32(0);
    count = 0;
    if (t == 0) init(&barrier, BLOCK);
    block.sync();

    cuda::atomic_ref<u32, cuda::thread_scope_block> counter(count);
    for (int round = 0; round < 3; round++) {
        counter += t;
        barrier.arrive_and_wait();
        sum = sum * 3 + counter.load(cuda::memory_order_acquire);
        barrier.wait(barrier.arrive());
    }
    PUT("barrier", sum)

    cuda::memcpy_async(&stages[0][t], &own[t ^ 33], sizeof(u32), barrier);
    barrier.arrive_and_wait();
    PUT("copy with a barrier", stages[0][BLOCK - 1 - t])
    block.sync();

    auto pipeline = cuda::make_pipeline(block, &state);
    for (int round = 0; round < 5; round++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(&stages[round % 2][t], &own[(t + round) % BLOCK], sizeof(u32), pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        sum = sum * 3 + stages[round % 2][t ^ 100];
        pipeline.consumer_release();
    }
    PUT("pipeline", sum)
#if __CUDA_ARCH__ >= 900
    PTX("elect", "{ .reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 100; }", u32, "n"(-1))
#endif
}
