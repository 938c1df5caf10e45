#include <cstdint>
#include <cstdio>
__global__ void k(int *p, int v)
{
    *p = v;
}
int main()
{
    cudaMemPool_t pool;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    uint64_t t = UINT64_MAX, back = 0;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &t);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &back);
    cudaStream_t s = cudaStreamPerThread;
    int *p, h;
    cudaMallocFromPoolAsync(&p, 4, pool, s);
    cudaLaunchConfig_t c = {};
    c.gridDim = 1;
    c.blockDim = 1;
    c.stream = s;
    cudaLaunchKernelEx(&c, k, p, 7);
    cudaMemcpyAsync(&h, p, 4, cudaMemcpyDeviceToHost, s);
    cudaFreeAsync(p, s);
    cudaStreamSynchronize(s);
    cudaMemPoolTrimTo(pool, 0);
    int g, b;
    cudaOccupancyMaxPotentialBlockSize(&g, &b, k);
    cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte);
    cudaFuncCache fc;
    cudaDeviceGetCacheConfig(&fc);
    unsigned fl;
    cudaGetDeviceFlags(&fl);
    char bus[32];
    cudaDeviceGetPCIBusId(bus, 32, 0);
    int *q;
    cudaMalloc(&p, 4);
    cudaMalloc(&q, 4);
    cudaMemset(p, 1, 4);
    cudaMemcpyPeer(q, 0, p, 0, 4);
    printf("%d %d %d %d %d\n", h, back == t, b, fc, cudaGetLastError());
}
