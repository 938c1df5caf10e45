//@ buffer int x[4096] = i
//@ buffer int y[4096] = 0
//@ buffer double sum[1] = 0
//@ buffer int top[2] = 0
//@ buffer Padded made[64]
//@ buffer Padded copied[64]
//@ buffer Large large[64]
//@ buffer char text[256]
//@ launch cas_loop<<<4, 64>>>(sum)
//@ launch test_then_max<<<4, 64>>>(x, top)
//@ launch found_flag<<<4, 64>>>(top)
//@ launch all_store_the_base<<<4, 64>>>(y)
//@ launch early_return<<<2, 64>>>(y, 100)
//@ launch ballot_reduction<<<1, 32>>>(x, y, 20)
//@ launch small_block<<<1, 16>>>(y)
//@ launch make<<<1, 64>>>(made, large)
//@ launch copy<<<1, 64>>>(made, copied, large)
//@ launch letters<<<4, 64>>>(text)
//@ launch heap<<<8, 32>>>(y)
//@ launch block_lock<<<2, 64>>>(y)
//@ launch fence_in_all<<<8, 64>>>(y, top + 1)
//@ launch last_resets<<<600, 32>>>(top + 1)
//@ launch named_barriers<<<1, 64>>>(y)
//@ launch local_shapes<<<1, 32>>>(y, 2)
//@ launch aggregated<<<4, 64>>>(x, y)
struct Padded { char tag; double value; short unset; };
struct Large { char tag; double values[40]; };

__global__ void cas_loop(double *sum) {
  unsigned long long *word = (unsigned long long *)sum, old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __double_as_longlong(1 + __longlong_as_double(assumed)));
  } while (assumed != old);
}

__global__ void test_then_max(const int *x, int *top) {
  int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > *top)
    atomicMax(top, value);
}

__global__ void found_flag(int *found) {
  *found = 1; // note race: same value
}

__global__ void all_store_the_base(int *y) {
  __shared__ int base;
  base = blockIdx.x * blockDim.x; // note race: same value
  y[base + threadIdx.x] = 1;
}

__global__ void early_return(int *y, int n) {
  __shared__ int s[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  s[threadIdx.x] = i;
  __syncthreads(); // note barrier: has returned
  y[i] = s[0] + __shfl_sync(~0u, i, 0);
}

__global__ void ballot_reduction(const int *x, int *y, int n) {
  unsigned mask = __ballot_sync(~0u, threadIdx.x < n);
  if (threadIdx.x < n) {
    int v = x[threadIdx.x];
    for (int by = 16; by; by /= 2) {
      int other = __shfl_down_sync(mask, v, by);
      if (threadIdx.x + by < n) v += other;
    }
    y[threadIdx.x] = v;
  }
}

__global__ void small_block(int *y) {
  y[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1);
}

__global__ void make(Padded *made, Large *large) {
  made[threadIdx.x].tag = 1;
  made[threadIdx.x].value = 2;
  large[threadIdx.x].tag = 1;
}

__device__ double value_of(Padded p) { return p.value + p.tag; }

__global__ void copy(const Padded *from, Padded *to, const Large *large) {
  __shared__ Padded staged[64], partly[64];
  int t = threadIdx.x;
  staged[t] = from[t];
  partly[t].tag = 1;
  __syncthreads();
  to[t] = staged[63 - t];
  Padded mine = from[t], other = partly[63 - t];
  Large big = large[t];
  memcpy(&mine, &from[t], sizeof mine);
  to[t].value = value_of(from[t]) + mine.value + other.tag + big.tag;
}

__global__ void letters(char *text) {
  int i = threadIdx.x * gridDim.x + blockIdx.x;
  text[i] = 'a';
  text[i] += 1;
}

__global__ void heap(int *y) {
  int *p = (int *)malloc(16);
  p[0] = threadIdx.x;
  y[blockIdx.x * 32 + threadIdx.x] = p[0];
  free(p);
}

__global__ void block_lock(int *y) {
  __shared__ int lock, total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  for (bool done = false; !done;) {
    if (atomicCAS(&lock, 0, 1) == 0) {
      __threadfence_block();
      total += 1;
      __threadfence_block();
      atomicExch(&lock, 0);
      done = true;
    }
  }
  __syncthreads();
  y[blockIdx.x * 64 + threadIdx.x] = total;
}

__global__ void fence_in_all(int *y, int *tickets) {
  __shared__ bool is_last;
  y[blockIdx.x * 64 + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (int block = 1; block < gridDim.x; block++) y[threadIdx.x] += y[block * 64 + 63 - threadIdx.x];
  if (threadIdx.x == 5) *tickets = 0;
}

__global__ void last_resets(int *tickets) {
  if (threadIdx.x == 0 && atomicAdd(tickets, 1) == gridDim.x - 1) *tickets = 0;
}

__global__ void named_barriers(int *y) {
  __shared__ int s[32];
  if (threadIdx.x < 32) {
    s[threadIdx.x] = 1;
    asm volatile("bar.arrive 1, 64;");
  } else {
    asm volatile("bar.sync 1, 64;");
    y[threadIdx.x] = s[63 - threadIdx.x];
  }
}

struct Grid { int cells[3][3]; int after[2]; };
__device__ int first_of(const int *p) { return p[0]; }

__global__ void local_shapes(int *y, int k) {
  Grid grid = {};
  int row[6] = {1, 2, 3, 4, 5, 6}, *middle = &row[3], *end = row + 6;
  grid.cells[k][k] = grid.after[k - 1] = middle[-k] + end[-k] + first_of(&row[1]) + row[k + 3];
  for (int *p = row; p != end; p++) *p += grid.cells[k][1] + first_of(grid.after);
  y[threadIdx.x] = row[k];
}

__global__ void aggregated(const int *x, int *y) {
  int value = x[blockIdx.x * 64 + threadIdx.x];
  if (value % 3) {
    unsigned peers = __match_any_sync(__activemask(), value % 5);
    int leader = __ffs(peers) - 1, base = 0;
    if (threadIdx.x % 32 == leader) base = atomicAdd(&y[value % 5], __popc(peers));
    y[8 + value] = __shfl_sync(peers, base, leader);
  }
}
