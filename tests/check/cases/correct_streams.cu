#include <cstdio>
const int n = 8192;

__global__ void every_other(int *x, int first) { x[(blockIdx.x * 256 + threadIdx.x) * 2 + first] = first; }
__global__ void twice(const int *x, int *y) { y[blockIdx.x * 256 + threadIdx.x] = 2 * x[blockIdx.x * 256 + threadIdx.x]; }
static __global__ void hidden(int *x) { x[threadIdx.x] += 1; }
namespace { template <class T> __global__ void unnamed(T *x) { x[threadIdx.x] += 1; } }
static __device__ int kept;
__global__ void announce(int *x, volatile int *flag) {
  x[0] = 8;
  __threadfence_system();
  *flag = 1;
}

int main() {
  int *x, *y, *z, *host;
  cudaMalloc(&x, n * sizeof(int));
  cudaMalloc(&y, n * sizeof(int));
  cudaMalloc(&z, n * sizeof(int));
  cudaMallocHost(&host, n * sizeof(int));
  cudaStream_t s[2];
  for (int k = 0; k < 2; k++) cudaStreamCreate(&s[k]);
  cudaMemcpyToSymbol(kept, &n, sizeof n);

  // Interleaved writes, joined by the default stream, then read by both.
  for (int k = 0; k < 2; k++) every_other<<<16, 256, 0, s[k]>>>(x, k);
  hidden<<<1, 32>>>(x);
  unnamed<<<1, 32>>>(x);
  twice<<<32, 256, 0, s[0]>>>(x, y);
  twice<<<32, 256, 0, s[1]>>>(x, z);
  cudaDeviceSynchronize();

  // The host fills one half, partly through a system call, while the other is on its way.
  FILE *zeros = fopen("/dev/zero", "rb");
  setvbuf(zeros, NULL, _IONBF, 0);
  for (int round = 0; round < 6; round++) {
    int k = round % 2, *half = host + k * n / 2;
    cudaStreamSynchronize(s[k]);
    if (fread(half, sizeof(int), n / 2, zeros) != n / 2) return 1;
    half[0] = round;
    cudaMemcpyAsync(x + k * n / 2, half, n / 2 * sizeof(int), cudaMemcpyHostToDevice, s[k]);
    twice<<<16, 256, 0, s[k]>>>(x + k * n / 2, y + k * n / 2);
    cudaMemcpyAsync(half, y + k * n / 2, n / 2 * sizeof(int), cudaMemcpyDeviceToHost, s[k]);
  }
  cudaDeviceSynchronize();

  // The host waits for a flag in place of the kernel.
  volatile int *flag = host + n - 1;
  announce<<<1, 1>>>(host + 1, flag);
  while (!*flag) {}
  int status = host[0] != host[1];
  cudaDeviceSynchronize();
  return status;
}
