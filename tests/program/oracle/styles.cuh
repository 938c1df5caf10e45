#pragma once
#include <string>

namespace in_header {
__device__ inline int thrice(int x) { return 3 * x; }
__global__ void triple(int *x) { *x = thrice(*x); }

inline std::string fetch(const int *x)
{
    int host;
    cudaMemcpy(&host, x, sizeof host, cudaMemcpyDefault);
    return std::to_string(host);
}
}
