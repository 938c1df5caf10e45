#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

static __global__ void rotate(int *x) {
  __shared__ int s[64];
  s[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = s[(threadIdx.x + 1) % 64]; // error race: s[
}

int main() {
  thrust::device_vector<int> x(30000);
  thrust::sequence(x.rbegin(), x.rend());
  thrust::sort(x.begin(), x.end());
  thrust::inclusive_scan(x.begin(), x.end(), x.begin());
  rotate<<<1, 64>>>(thrust::raw_pointer_cast(x.data()));
  return thrust::reduce(x.begin() + 64, x.begin() + 66) != 64 * 65 / 2 + 65 * 66 / 2;
}
