//@ buffer float fresh[64]
//@ buffer float half[64]
//@ buffer int counter[1]
//@ buffer Pair pairs[32]
//@ buffer float y[64] = 0
//@ launch prepare<<<1, 64>>>(fresh, half, counter, pairs)
//@ launch accumulate<<<1, 64>>>(fresh)
//@ launch copy<<<1, 64>>>(half, y)
//@ launch read_only<<<1, 64>>>(half, y)
//@ launch count<<<1, 64>>>(counter)
//@ launch member<<<1, 32>>>(pairs, y)
//@ launch halo<<<2, 32>>>(y)
//@ launch bins<<<1, 32>>>(y)
#ifdef MENDED
#define MEND(cure) cure
#else
#define MEND(cure)
#endif

struct Pair { float key, value; };

__global__ void prepare(float *fresh, float *half, int *counter, Pair *pairs) {
  int t = threadIdx.x;
  if (t < 32 MEND(+ 32)) half[t] = 1;
  if (t < 32) pairs[t].key = 1;
  MEND(fresh[t] = 0; if (t == 0) *counter = 0; if (t < 32) pairs[t].value = 1);
}

__global__ void accumulate(float *sums) {
  sums[threadIdx.x] += 1; // error uninitialized: reads fresh[0]
}

__global__ void copy(const float *from, float *to) {
  to[threadIdx.x] = from[threadIdx.x]; // error uninitialized: half[32]
}

__global__ void read_only(const float *from, float *to) {
  to[threadIdx.x] = 2 * __ldg(from + threadIdx.x); // error uninitialized: half[32]
}

__global__ void count(int *counter) {
  atomicAdd(counter, 1); // error uninitialized: atomically updates counter
}

__global__ void member(const Pair *pairs, float *y) {
  y[threadIdx.x] = pairs[threadIdx.x].key * pairs[threadIdx.x].value; // error uninitialized: pairs[0]
}

// The second block must not inherit what the first wrote.
__global__ void halo(float *y) {
  __shared__ float s[33];
  s[threadIdx.x] = 1;
  if (threadIdx.x == 0 && (blockIdx.x == 0 MEND(|| true))) s[32] = 0;
  __syncthreads();
  y[blockIdx.x * 32 + threadIdx.x] = s[threadIdx.x + 1]; // error uninitialized: of block 1 reads s[32]
}

__global__ void bins(float *y) {
  __shared__ int bins[32];
  MEND(bins[threadIdx.x] = 0);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x / 2], 1); // error uninitialized: bins[0]
}
