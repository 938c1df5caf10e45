//@ buffer float x[64] = i
//@ buffer float y[64] = 0
//@ launch into_next_array<<<1, 32>>>(y)
//@ launch before_an_array<<<1, 32>>>(y)
//@ launch into_dynamic<<<1, 32, 128>>>(y)
//@ launch through_a_call<<<1, 32>>>(y)
//@ launch local_array<<<1, 1>>>(y, 4)
//@ launch unused_local<<<1, 1>>>(y, 4)
//@ launch local_through_a_call<<<1, 1>>>(y)
//@ launch constant_table<<<1, 9>>>(y)
//@ launch left_neighbour<<<2, 32>>>(x, y)
#ifdef MENDED
#define OVER 0
#else
#define OVER 1
#endif

__global__ void into_next_array(float *y) {
  __shared__ float a[32], b[32];
  b[threadIdx.x] = 1;
  a[threadIdx.x + OVER] = 2; // error out-of-bounds: byte 128 of a
  __syncthreads();
  y[threadIdx.x] = a[5] + b[0];
}

__global__ void before_an_array(float *y) {
  __shared__ float a[32], b[32];
  int t = threadIdx.x;
  a[t] = b[t] = 1;
  __syncthreads();
  y[t] = a[t] + b[t - OVER]; // error out-of-bounds: of b, before its start
}

__global__ void into_dynamic(float *y) {
  __shared__ float fixed[32];
  extern __shared__ float rest[];
  rest[threadIdx.x] = 0;
  fixed[threadIdx.x + OVER] = 1; // error out-of-bounds: of fixed
  __syncthreads();
  y[threadIdx.x] = rest[threadIdx.x] + fixed[5];
}

__device__ __forceinline__ void put(float *to, int at) {
  to[at] = 1; // error out-of-bounds: of first
}

__global__ void through_a_call(float *y) {
  __shared__ float first[32], second[32];
  second[threadIdx.x] = 0;
  put(first, threadIdx.x + OVER);
  y[threadIdx.x] = second[threadIdx.x];
}

__global__ void local_array(float *y, int n) {
  float a[4], b[4];
  for (int i = 0; i < 4; i++) b[i] = i;
  for (int i = 0; i < n + OVER; i++)
    a[i] = i; // error out-of-bounds: byte 16 of a local array
  y[0] = a[n - 1] + b[n - 1];
}

__global__ void unused_local(float *y, int n) {
  int pad[8], counts[4];
  for (int i = 0; i < 4; i++) counts[i] = pad[i] = 0;
  y[0] = counts[n - 4 - OVER] + pad[n - 1]; // error out-of-bounds: a local array, before its start
}

__device__ void number(int *to, int n) {
  for (int i = 0; i < n + OVER; i++) to[i] = i; // error out-of-bounds: byte 16 of a local array
}

__global__ void local_through_a_call(float *y) {
  int a[4], b[4];
  number(a, 4);
  number(b, 3);
  y[0] = a[1] + b[1];
}

__constant__ float weights[8], others[8];
__global__ void constant_table(float *y) {
  if (threadIdx.x < 8 + OVER)
    y[threadIdx.x] = weights[threadIdx.x] + others[0]; // error out-of-bounds: weights
}

__global__ void left_neighbour(const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i - OVER]; // error out-of-bounds: x[-1]
}
