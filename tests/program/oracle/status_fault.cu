#include "show.h"

__global__ void wild(int *x) { x[1ll << 40] = 1; }

int main()
{
    int *d, host;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaMalloc(&d, 4);
    cudaEventCreate(&event);
    wild<<<1, 1>>>(d);
    SHOW_LAST("wild<<<1, 1>>>(d)");
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaMemcpy(&host, d, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMalloc(&d, 4));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventRecord(event));
    SHOW(cudaGetDeviceCount(&host));
    SHOW(cudaGetDevice(&host));
    SHOW(cudaDeviceGetAttribute(&host, cudaDevAttrWarpSize, 0));
    wild<<<1, 1>>>(d);
    SHOW_LAST("wild<<<1, 1>>>(d)");
    SHOW(cudaFree(NULL));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&d, 4));
}
