#include "show.h"

__global__ void empty() {}
__global__ void __launch_bounds__(64) bounded(int *) {}
__global__ void shares(int *x) { extern __shared__ int s[]; if (x) *x = s[0]; }
void not_a_kernel() {}

int main()
{
    int number, least, most;
    float ms;
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    SHOW(cudaSetDevice(0));
    SHOW(cudaSetDevice(99));
    SHOW(cudaGetDeviceProperties(&properties, 99));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    printf("%d %d %d %zu %d %zu %d\n", properties.warpSize, properties.maxThreadsPerBlock, properties.maxGridSize[1],
           properties.sharedMemPerBlock, properties.regsPerBlock, properties.totalConstMem, properties.managedMemory);
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)9999, 0));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &most));
    printf("%d %d\n", least, most < 0);

    cudaSetDevice(99);
    cudaFree(NULL);
    printf("%d %d", cudaPeekAtLastError(), cudaPeekAtLastError());
    printf(" %d", cudaGetLastError());
    printf(" %d\n", cudaGetLastError());

    empty<<<1, 1025>>>();
    SHOW_LAST("empty<<<1, 1025>>>()");
    empty<<<0, 1>>>();
    SHOW_LAST("empty<<<0, 1>>>()");
    empty<<<-1, 1>>>();
    SHOW_LAST("empty<<<-1, 1>>>()");
    bounded<<<1, 65>>>(NULL);
    SHOW_LAST("bounded<<<1, 65>>>(NULL)");
    shares<<<1, 1, 49152>>>(NULL);
    SHOW_LAST("shares<<<1, 1, 49152>>>(NULL)");
    shares<<<1, 1, 49153>>>(NULL);
    SHOW_LAST("shares<<<1, 1, 49153>>>(NULL)");
    SHOW(cudaFuncSetAttribute(shares, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(shares, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    shares<<<1, 1, 60000>>>(NULL);
    SHOW_LAST("shares<<<1, 1, 60000>>>(NULL)");
    shares<<<1, 1, 60001>>>(NULL);
    SHOW_LAST("shares<<<1, 1, 60001>>>(NULL)");
    SHOW(cudaFuncGetAttributes(&attributes, shares));
    printf("%d %d\n", attributes.maxDynamicSharedSizeBytes, attributes.maxThreadsPerBlock);
    SHOW(cudaFuncGetAttributes(&attributes, not_a_kernel));
    SHOW(cudaLaunchKernel((void *)not_a_kernel, 1, 1, NULL, 0, 0));
    SHOW(cudaLaunchKernel((void *)empty, 1, 1, NULL, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void *)empty, 100000, 1, NULL, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, shares, 128, 70000));
    printf("%d\n", number);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, empty, 0, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&least, &most, bounded));
    printf("%d\n", most);

    cudaStream_t stream;
    cudaEvent_t start, stop, untimed;
    SHOW(cudaStreamCreateWithFlags(&stream, 77));
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -99));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&untimed, 77));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaStreamWaitEvent(stream, start, 0));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaEventRecord(start, cudaStreamPerThread));
    SHOW(cudaEventRecord(untimed, cudaStreamLegacy));
    SHOW(cudaEventRecord(stop));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaEventElapsedTime(NULL, start, stop));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaStreamDestroy(stream));

    int *gone;
    cudaMalloc(&gone, 1 << 24);
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(gone));
    empty<<<1, 1>>>();
    SHOW_LAST("empty<<<1, 1>>>()");
    SHOW(cudaDeviceSynchronize());
}
