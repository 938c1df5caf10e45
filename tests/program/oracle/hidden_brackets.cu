#include <iostream>

#ifdef __INTELLISENSE__
#define SIZES(grid, block)
#else
#define SIZES(grid, block) <<< grid, block >>>
#endif

template <class F> __device__ int apply(F f) { return f(2); }

__global__ void scale(int *x)
{
    int by = *x;
    *x = apply([=] __device__(int value) { return value * by; });
}

int main()
{
    std::ios::sync_with_stdio(false);
    int *x;
    cudaMallocManaged(&x, sizeof *x);
    *x = 3;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamAttrValue hint = {};
    hint.accessPolicyWindow.base_ptr = x;
    std::cout << cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &hint);
    scale SIZES(dim3(1, 1), 1) (x);
    std::cout << cudaDeviceSynchronize() << cudaCtxResetPersistingL2Cache() << *x << '\n';
}
