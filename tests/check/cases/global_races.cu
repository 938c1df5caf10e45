//@ buffer int x[65536] = i
//@ buffer int y[65536] = 0
//@ buffer int total[1] = 0
//@ buffer int locks[2] = 0
//@ buffer unsigned tickets[1] = 0
//@ launch count<<<4, 64>>>(total)
//@ launch in_place<<<4, 64>>>(x, y)
//@ launch far_apart<<<256, 256>>>(y)
//@ launch last_block<<<8, 64>>>(y, total, tickets)
//@ launch volatile_parts<<<8, 1>>>(y, total, tickets)
//@ launch locked<<<4, 64>>>(total, locks)
//@ launch two_locks<<<2, 1>>>(total, locks)
//@ launch zero_then_add<<<4, 32>>>(total)
//@ launch narrow_fence<<<2, 1>>>(y, total)
//@ launch variable<<<2, 1>>>()
#ifdef MENDED
#define EITHER(fault, cure) cure
#else
#define EITHER(fault, cure) fault
#endif

__global__ void count(int *total) {
  EITHER(*total += 1, atomicAdd(total, 1)); // error race: atomicAdd
}

__global__ void in_place(int *x, int *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  EITHER(x, y)[i] = x[i] + x[i + 1]; // error race: x[
}

// One pair of threads, in a launch that is spread over the cores.
__global__ void far_apart(int *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i == 65535 ? EITHER(3, i) : i] = i; // error race: y[3]
}

__global__ void last_block(int *parts, int *total, unsigned *tickets) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    EITHER(, __threadfence());
    is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x)
    atomicAdd(total, parts[threadIdx.x]); // error race: __threadfence()
  if (is_last && threadIdx.x == 0) *tickets = 0;
}

__global__ void volatile_parts(volatile int *parts, int *total, unsigned *tickets) {
  parts[blockIdx.x] = 1;
  EITHER(, __threadfence());
  if (atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1)
    for (int i = 0; i < gridDim.x; i++) *total += parts[i]; // warning race: __threadfence()
}

__global__ void locked(int *total, int *lock) {
  while (atomicCAS(lock, 0, 1)) {}
  EITHER(, __threadfence());
  int old = *total; // error race: __threadfence()
  *total = old + 1; // error race: total
  EITHER(, __threadfence());
  atomicExch(lock, 0);
}

__global__ void two_locks(int *total, int *locks) {
  int *lock = locks + EITHER(blockIdx.x, 0);
  while (atomicCAS(lock, 0, 1)) {}
  __threadfence();
  *total += 1; // error race: total
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void zero_then_add(int *total) {
  EITHER(if (blockIdx.x + threadIdx.x == 0) *total = 0, );
  __syncthreads();
  atomicAdd(total, 1); // error race: Blocks run in any order
}

__device__ volatile int ready;
__global__ void narrow_fence(int *y, int *total) {
  if (blockIdx.x == 1) {
    y[0] = 42;
    EITHER(__threadfence_block(), __threadfence());
    ready = 1;
  } else {
    while (!ready) {}
    __threadfence();
    *total = y[0]; // error race: y[0]
  }
}

__device__ int winners[2];
__global__ void variable() {
  winners[EITHER(0, blockIdx.x)] = blockIdx.x + 1; // error race: winners[0]
}
