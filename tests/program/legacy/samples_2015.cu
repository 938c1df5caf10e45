#include <cuda_runtime.h>
#include <stdio.h>
#include <helper_cuda.h>
#include <helper_math.h>
#include <helper_functions.h>
#include "../common/book.h"

__device__ inline double __shfl_down(double value, unsigned int delta, int width = 32)
{
    int2 halves = *reinterpret_cast<int2 *>(&value);
    halves.x = __shfl_down(halves.x, delta, width);
    halves.y = __shfl_down(halves.y, delta, width);
    return *reinterpret_cast<double *>(&halves);
}

__global__ void warp(double *out)
{
    double sum = threadIdx.x;
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down(sum, offset);
    int votes = __popc(__ballot(threadIdx.x < 5)) + 10 * __any(threadIdx.x == 3) + 100 * __all(threadIdx.x);
    float other = __shfl((float)threadIdx.x, 7) + __shfl_xor(threadIdx.x, 1, 16) + __shfl_up(1, 1);
    float3 side = 2 * make_float3(1, 2, 2) - make_float3(0);
    if (threadIdx.x == 0) {
        out[0] = sum;
        out[1] = votes;
        out[2] = other;
        out[3] = length(side);
    }
}

int main(int argc, char **argv)
{
    int device = findCudaDevice(argc, (const char **)argv);
    struct cudaDeviceProp properties;
    HANDLE_ERROR(cudaGetDeviceProperties(&properties, device));
    StopWatchInterface *timer = NULL;
    sdkCreateTimer(&timer);
    sdkStartTimer(&timer);
    double *out;
    checkCudaErrors(cudaMallocManaged(&out, 32));
    checkCudaErrors(cudaMemAdvise(out, 32, cudaMemAdviseSetPreferredLocation, device));
    checkCudaErrors(cudaMemPrefetchAsync(out, 32, device));
    warp<<<1, 32>>>(out);
    getLastCudaError("warp");
    checkCudaErrors(cudaMemPrefetchAsync(out, 32, cudaCpuDeviceId, NULL));
    cudaDeviceSynchronize();
    sdkStopTimer(&timer);
    std::cout << out[0] << ' ' << out[1] << ' ' << out[2] << ' ' << out[3] << ' '
              << (properties.clockRate > 0 && properties.memoryClockRate > 0 && properties.deviceOverlap)
              << (sdkGetTimerValue(&timer) > 0) << checkCmdLineFlag(argc, (const char **)argv, "help") << '\n';
    sdkDeleteTimer(&timer);
}
