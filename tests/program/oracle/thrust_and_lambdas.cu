// What only nvcc can build.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

__managed__ int calls;
template <class F> __global__ void each(F f) { f(threadIdx.x); }

int main()
{
    thrust::device_vector<int> numbers(1000);
    thrust::sequence(numbers.begin(), numbers.end());
    int *raw = thrust::raw_pointer_cast(numbers.data());
    each<<<1, 1000>>>([=] __device__(int i) { raw[i] = raw[i] * 37 % 1000; atomicAdd(&calls, 1); });
    thrust::sort(numbers.begin(), numbers.end());
    int sum = thrust::reduce(numbers.begin(), numbers.end());
    printf("%d %d %d\n", (int)numbers[123], sum, calls);
}
