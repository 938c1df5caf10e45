// Ten kernels from 2 µs to 10 ms on an H100, for timing.py. With an argument it times each between two plain
// events that many times, and prints the microseconds.
#include <cstdio>
#include <cstdlib>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void tiny(const float *x, float *y) { y[INDEX] += 2 * x[INDEX]; }
__global__ void small(const float *x, float *y) { y[INDEX] += 2 * x[INDEX]; }
__global__ void medium(const float *x, float *y) { y[INDEX] += 2 * x[INDEX]; }
__global__ void large(const float *x, float *y) { y[INDEX] += 2 * x[INDEX]; }

__global__ void reduce(const float *x, float *sum) {
  float value = x[INDEX];
  for (int offset = 16; offset; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
}

__global__ void transpose(const float *x, float *y, int n) { y[INDEX % n * n + INDEX / n] = x[INDEX]; }

__device__ void chain(float *y, int steps) {
  float value = y[INDEX];
  for (int step = 0; step < steps; step++) value = value * 0.999f + 0.5f;
  y[INDEX] = value;
}
__global__ void short_chain(float *y, int steps) { chain(y, steps); }
__global__ void long_chain(float *y, int steps) { chain(y, steps); }
__global__ void longest_chain(float *y, int steps) { chain(y, steps); }

__global__ void product(const float *a, float *c, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[INDEX / n * n + k] * a[k * n + INDEX % n];
  c[INDEX] = sum;
}

__global__ void fill(float *x) { x[INDEX] = INDEX % 977 / 977.0f; }

#define TIME(kernel, threads, ...)                         \
  for (int round = 0; round < rounds; round++) {           \
    if (argc > 1) cudaEventRecord(start);                  \
    kernel<<<(threads) / 256, 256>>>(__VA_ARGS__);         \
    if (argc > 1) cudaEventRecord(stop);                   \
    cudaDeviceSynchronize();                               \
    if (argc > 1) cudaEventElapsedTime(&ms, start, stop);  \
    if (argc > 1) printf(#kernel " %f\n", ms * 1000);      \
  }

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  float ms, *x[4], *y[4];
  const int sizes[] = {1 << 10, 1 << 17, 1 << 20, 1 << 24};
  for (int k = 0; k < 4; k++) {
    cudaMalloc(&x[k], sizes[k] * sizeof(float));
    cudaMalloc(&y[k], sizes[k] * sizeof(float));
    fill<<<sizes[k] / 256, 256>>>(x[k]);
    fill<<<sizes[k] / 256, 256>>>(y[k]);
  }
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  TIME(tiny, 1 << 10, x[0], y[0])
  TIME(small, 1 << 17, x[1], y[1])
  TIME(medium, 1 << 20, x[2], y[2])
  TIME(reduce, 1 << 17, x[1], y[0])
  TIME(short_chain, 1 << 17, y[1], 5000)
  TIME(large, 1 << 24, x[3], y[3])
  TIME(transpose, 1 << 24, x[3], y[3], 4096)
  TIME(product, 1 << 20, x[2], y[2], 1024)
  TIME(long_chain, 1 << 20, y[2], 60000)
  TIME(longest_chain, 1 << 20, y[2], 280000)
  return cudaDeviceSynchronize();
}
