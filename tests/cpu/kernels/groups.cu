#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "suite.cuh"

namespace cg = cooperative_groups;

__device__ u32 ring[THREADS];

__device__ u32 round_the_grid(u32 value)
{
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; round++) {
        ring[grid.thread_rank()] = value;
        grid.sync();
        value = value * 3 + ring[(me() + 777) % THREADS];
        grid.sync();
    }
    return value;
}

SUITE
{
    __shared__ u32 staged[BLOCK];
    __shared__ cg::block_tile_memory<BLOCK> scratch;
    cg::thread_block block = cg::this_thread_block(scratch);
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(block);
    auto large = cg::tiled_partition<128>(block);
    u32 value = in_u32(0);
    EXACT(round_the_grid(value))
    EXACT(eight.shfl_down(value, 3)) EXACT(eight.ballot(value % 2)) EXACT(eight.meta_group_rank())
    EXACT(cg::reduce(warp, value, cg::plus<u32>())) EXACT(cg::reduce(eight, in_range(0, 9), cg::greater<f32>()))
    EXACT(cg::inclusive_scan(warp, value)) EXACT(cg::reduce(large, value, cg::bit_xor<u32>())) EXACT(large.shfl(value, 70))
    auto alike = cg::labeled_partition(warp, value % 3);
    EXACT(alike.thread_rank() * 100 + alike.size()) EXACT(cg::exclusive_scan(alike, value))
    cg::memcpy_async(block, staged, ring + blockIdx.x * BLOCK, sizeof staged);
    cg::wait(block);
    EXACT(staged[threadIdx.x ^ 9])
}
