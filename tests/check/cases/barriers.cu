//@ buffer int y[128] = 1
//@ launch in_a_branch<<<1, 64>>>(y)
//@ launch at_the_end<<<1, 64>>>(y)
//@ launch two_places<<<1, 64>>>(y)
//@ launch uneven_loop<<<1, 64>>>(y, 100)
//@ launch own_lane_missing<<<1, 32>>>(y)
//@ launch half_a_shuffle<<<1, 32>>>(y)
//@ launch half_a_vote<<<1, 32>>>(y)
//@ launch two_masks<<<1, 32>>>(y)
//@ launch deadlock<<<1, 32>>>(y)
#ifdef MENDED
#define EITHER(fault, cure) cure
#else
#define EITHER(fault, cure) fault
#endif

__global__ void in_a_branch(int *y) {
  if (EITHER(threadIdx.x < 32, true))
    __syncthreads(); // error barrier: only 32 of the block's 64
  y[threadIdx.x] = 1;
}

__global__ void at_the_end(int *y) {
  if (EITHER(threadIdx.x < 10, true)) {
    y[threadIdx.x] = 1;
    __syncthreads(); // error barrier: thread 10 of block 0 never reaches
    y[threadIdx.x] += 1;
  }
}

__global__ void two_places(int *y) {
  if (EITHER(threadIdx.x < 32, blockIdx.x == 0)) {
    y[threadIdx.x] = 1;
    __syncthreads(); // error barrier: at another, on line 37
  } else {
    y[threadIdx.x] = 2;
    __syncthreads();
  }
}

__global__ void uneven_loop(int *y, int n) {
  for (int i = threadIdx.x; i < EITHER(n, 128); i += blockDim.x) {
    y[i] = 1;
    __syncthreads(); // error barrier: only 36
  }
}

__global__ void own_lane_missing(int *y) {
  y[threadIdx.x] = __shfl_sync(EITHER(0xffff, ~0u), 1, 0); // error barrier: lane 16, which its mask 0x0000ffff leaves out
}

__global__ void half_a_shuffle(int *y) {
  int v = y[threadIdx.x];
  if (threadIdx.x >= EITHER(20, 32)) return;
  v += __shfl_down_sync(~0u, v, 16); // warning barrier: reads from lane 20
  y[threadIdx.x] = v;
}

__global__ void half_a_vote(int *y) {
  if (threadIdx.x < 16)
    y[threadIdx.x] = __ballot_sync(EITHER(~0u, 0xffff), 1); // warning barrier: only the lanes 0x0000ffff
}

__global__ void two_masks(int *y) {
  unsigned mask = threadIdx.x < 16 ? EITHER(~0u, 0xffff) : 0xffff0000;
  y[threadIdx.x] = __any_sync(mask, 1); // error barrier: gives 0xffff0000
}

__global__ void deadlock(int *y) {
  if (EITHER(threadIdx.x < 16, true))
    __syncwarp(); // error barrier: waits for ever
  __syncthreads();
  y[threadIdx.x] = 1;
}
