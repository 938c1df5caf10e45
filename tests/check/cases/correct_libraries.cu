//@ buffer int x[4000] = i * 7919 % 1000
//@ buffer int y[4096] = 0
//@ buffer int total[2] = 0
//@ buffer curandState states[128]
//@ buffer curandState moved[128]
//@ buffer float draws[128]
//@ launch cub_blocks<<<8, 128>>>(x, y, 4000)
//@ launch cub_warps<<<2, 64>>>(x, y)
//@ launch tiles<<<4, 128>>>(x, y)
//@ launch whole_grid<<<6, 64>>>(y)
//@ launch staged<<<2, 64>>>(x, y)
//@ launch published<<<4, 32>>>(y, total)
//@ launch seed<<<2, 64>>>(states)
//@ launch draw<<<2, 64>>>(states, moved, draws)
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <curand_kernel.h>
namespace cg = cooperative_groups;

__global__ void cub_blocks(const int *x, int *y, int n) {
#if CUB_VERSION >= 200300
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
#else // NVRTC cannot compile an older BlockLoad
  using Load = cub::BlockExchange<int, 128, 4>;
#endif
  using Sort = cub::BlockRadixSort<int, 128, 4>;
  using Scan = cub::BlockScan<int, 128>;
  using Reduce = cub::BlockReduce<int, 128, cub::BLOCK_REDUCE_RAKING>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
  } room;
  int items[4], first = blockIdx.x * 512;
#if CUB_VERSION >= 200300
  Load(room.load).Load(x + first, items, n - first, 0);
#else
  for (int k = 0, at = first + threadIdx.x; k < 4; k++, at += 128) items[k] = at < n ? x[at] : 0;
  Load(room.load).StripedToBlocked(items, items);
#endif
  __syncthreads();
  Sort(room.sort).Sort(items);
  __syncthreads();
  Scan(room.scan).ExclusiveSum(items, items);
  __syncthreads();
  int sum = Reduce(room.reduce).Sum(items[0], 100);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

__global__ void cub_warps(const int *x, int *y) {
  __shared__ cub::WarpReduce<int, 7>::TempStorage odd[2];
  __shared__ cub::WarpScan<int, 16>::TempStorage halves[4];
  int t = threadIdx.x, v = x[t];
  cub::WarpScan<int, 16>(halves[t / 16]).InclusiveSum(v, v);
  if (t % 32 < 7) v = cub::WarpReduce<int, 7>(odd[t / 32]).Sum(v);
  y[blockIdx.x * 64 + t] = v;
}

__global__ void tiles(const int *x, int *y) {
  __shared__ int s[128];
  cg::thread_block block = cg::this_thread_block();
  auto eight = cg::tiled_partition<8>(block);
  auto wide = cg::tiled_partition<64>(block);
  int t = threadIdx.x;
  s[t] = x[t];
  eight.sync();
  int v = s[t ^ 7];
  wide.sync();
  v += s[t ^ 63] + cg::reduce(wide, v, cg::plus<int>());
  if (t % 3 == 0) v += cg::reduce(cg::coalesced_threads(), v, cg::plus<int>());
  block.sync();
  y[blockIdx.x * 128 + t] = v + s[127 - t];
}

__global__ void whole_grid(int *y) {
  cg::grid_group grid = cg::this_grid();
  int i = grid.thread_rank(), n = grid.size();
  for (int round = 0; round < 3; round++) {
    int next = y[(i + 100) % n];
    grid.sync();
    y[i] = next + 1;
    grid.sync();
  }
}

#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void staged(const int *x, int *y) {
  __shared__ int s[64], more[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  cg::memcpy_async(block, s, x, sizeof s);
  cg::wait(block);
  cuda::memcpy_async(block, more, x + 64, sizeof more, barrier);
  barrier.arrive_and_wait();
  y[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x] + more[63 - threadIdx.x];
}

__global__ void published(int *y, int *turn) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*turn);
  if (threadIdx.x) return;
  while (flag.load(cuda::memory_order_acquire) != gridDim.x - 1 - blockIdx.x) {}
  y[0] += 1;
  flag.store(gridDim.x - blockIdx.x, cuda::memory_order_release);
}

__global__ void seed(curandState *states) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(1234, i, 0, &states[i]);
}

__global__ void draw(const curandState *states, curandState *moved, float *draws) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curandState mine = states[i];
  draws[i] = curand_uniform(&mine) + curand_normal(&mine);
  moved[i] = mine;
}
