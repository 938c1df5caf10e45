#include <cstdio>
#include <cstdlib>
#ifdef MENDED
#define EITHER(fault, cure) cure
#else
#define EITHER(fault, cure) fault
#endif
const int n = 4096, bytes = n * sizeof(int);

__global__ void fill(int *x) { x[blockIdx.x * 256 + threadIdx.x] = 1; }
__global__ void copy(const int *x, int *y) { y[blockIdx.x * 256 + threadIdx.x] = x[blockIdx.x * 256 + threadIdx.x]; }

int main() {
  int *x, *y, *z, *pinned, *managed, *gone, *next;
  cudaMalloc(&x, bytes);
  cudaMalloc(&y, bytes);
  cudaMalloc(&z, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMallocManaged(&managed, bytes);
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaEvent_t done;
  cudaEventCreate(&done);

  fill<<<16, 256, 0, a>>>(x);
  cudaEventRecord(done, a);
  EITHER(, cudaStreamWaitEvent(b, done));
  copy<<<16, 256, 0, b>>>(x, y); // error stream-order: copy reads x[0], which fill on line 26 writes in stream a
  cudaDeviceSynchronize();

  copy<<<16, 256, 0, a>>>(x, y);
  cudaMemcpyAsync(x, pinned, bytes, cudaMemcpyHostToDevice, EITHER(b, a)); // error stream-order: writes x[0]
  cudaDeviceSynchronize();

  cudaMemsetAsync(x, 0, bytes, EITHER(b, a));
  fill<<<16, 256, 0, a>>>(x); // error stream-order: the memset of x
  cudaDeviceSynchronize();

  cudaMemcpyAsync(pinned, x, bytes, cudaMemcpyDeviceToHost, a);
  cudaStreamSynchronize(EITHER(b, a));
  printf("%d\n", pinned[2000]); // error stream-order: Host code reads pinned[2000]
  cudaDeviceSynchronize();

  cudaMemcpyAsync(x, pinned, bytes, cudaMemcpyHostToDevice, a);
  printf("%d\n", pinned[7]);
  EITHER(, cudaStreamSynchronize(a));
  pinned[7] = 3; // error stream-order: Host code writes pinned[7]
  cudaDeviceSynchronize();

  fill<<<16, 256>>>(managed);
  EITHER(, cudaDeviceSynchronize());
  printf("%d\n", managed[5]); // error stream-order: reads managed[5] while fill
  cudaDeviceSynchronize();

  fill<<<16, 256, 0, a>>>(x);
  fill<<<16, 256, 0, EITHER(0, a)>>>(z); // warning no-overlap: Streams a and b cannot overlap
  fill<<<16, 256, 0, b>>>(y);
  cudaDeviceSynchronize();

  int *host = EITHER((int *)calloc(n, sizeof(int)), pinned);
  cudaMemcpyAsync(x, host, bytes, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(y, host, bytes, cudaMemcpyHostToDevice, b); // warning no-overlap: pageable
  cudaDeviceSynchronize();

  cudaMalloc(&gone, bytes);
  cudaFree(gone);
  cudaMalloc(&next, bytes);
  int *target = EITHER(gone, next);
  fill<<<16, 256>>>(target); // error use-after-free: gone
  cudaDeviceSynchronize();
}
