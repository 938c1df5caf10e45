//@ buffer int x[256] = i
//@ buffer int y[256] = 0
//@ launch reverse<<<1, 64>>>(x, y)
//@ launch tree<<<1, 128>>>(x, y)
//@ launch one_warp<<<1, 32>>>(x, y)
//@ launch half_warps<<<1, 32>>>(y)
//@ launch scalar<<<1, 64>>>(y)
//@ launch histogram<<<1, 64>>>(x, y)
//@ launch lockstep<<<1, 32>>>(x, y)
//@ launch bytes<<<1, 64>>>(y)
//@ launch scan<<<1, 64, 256>>>(x, y)
//@ launch maximum<<<1, 64>>>(x, y)
#ifdef MENDED
#define MEND(cure) cure
#else
#define MEND(cure)
#endif

__global__ void reverse(const int *x, int *y) {
  __shared__ int s[64];
  s[threadIdx.x] = x[threadIdx.x];
  MEND(__syncthreads());
  y[threadIdx.x] = s[63 - threadIdx.x]; // error race: __syncthreads()
}

__global__ void tree(const int *x, int *y) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = x[t];
  __syncthreads();
  for (int half = 64; half; half /= 2) {
    if (t < half) s[t] += s[t + half]; // error race: s[
    MEND(__syncthreads());
  }
  if (t == 0) y[0] = s[0];
}

// Its answer is right on the CPU device, whose lanes do run in step.
__global__ void one_warp(const int *x, int *y) {
  __shared__ int s[32];
  s[threadIdx.x] = x[threadIdx.x];
  MEND(__syncwarp());
  y[threadIdx.x] = s[threadIdx.x ^ 1]; // error race: __syncwarp()
}

__global__ void half_warps(int *y) {
  __shared__ int s[32];
  s[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  y[threadIdx.x] = s[threadIdx.x ^ 1];
  MEND(__syncwarp());
  y[threadIdx.x] += s[threadIdx.x ^ 16]; // error race: __syncwarp()
}

// The optimiser keeps this one in a register.
__global__ void scalar(int *y) {
  __shared__ int mine;
  MEND(if (threadIdx.x == 0))
  mine = threadIdx.x; // error race: writes mine
  __syncthreads();
  y[threadIdx.x] = mine;
}

__global__ void histogram(const int *x, int *y) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[x[threadIdx.x] % 7], 1);
  MEND(__syncthreads());
  y[threadIdx.x] = bins[threadIdx.x]; // error race: atomically updates
}

__global__ void lockstep(const int *x, int *y) {
  __shared__ volatile int s[64];
  int t = threadIdx.x;
  s[t] = s[t + 32] = x[t];
  __syncwarp();
  for (int half = 16; half; half /= 2) {
    int other = s[t + half];
    MEND(__syncwarp());
    s[t] += other; // warning race: in step
    MEND(__syncwarp());
  }
  y[t] = s[t];
}

__global__ void bytes(int *y) {
  __shared__ char s[64];
  s[threadIdx.x] = threadIdx.x;
  y[threadIdx.x] = s[threadIdx.x];
  MEND(__syncthreads());
  y[threadIdx.x] += s[(threadIdx.x + 32) % 64]; // error race: s[
}

__global__ void scan(const int *x, int *y) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = x[t];
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    int before = t >= step ? s[t - step] : 0;
    MEND(__syncthreads());
    s[t] += before; // error race: of dynamic shared memory
  }
  y[t] = s[t];
}

__global__ void maximum(const int *x, int *y) {
  __shared__ int top;
  if (threadIdx.x == 0) top = 0;
  __syncthreads();
  atomicMax(&top, x[threadIdx.x]);
  MEND(__syncthreads());
  y[threadIdx.x] = top; // error race: top
}
