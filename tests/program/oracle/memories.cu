// Each kind of memory, with streams, a callback, threads and a cooperative launch.
#include <cooperative_groups.h>
#include <stdio.h>
#include <thread>
namespace cg = cooperative_groups;

__device__ int rank_in(cg::thread_block block) { return block.thread_rank(); }
__global__ void bump(int *x, int by) { x[rank_in(cg::this_thread_block())] += by; }
__global__ void rows(char *x, size_t pitch) { x[blockIdx.x * pitch + threadIdx.x] += blockIdx.x; }
__global__ void together(int *x) { atomicAdd(x, 1); cg::this_grid().sync(); x[1 + blockIdx.x] = *x; }
__global__ void sample(cudaTextureObject_t texture, float *out) { *out = tex2D<float>(texture, 1.0f, 1.5f); }
__global__ void hoard(int *got) { *got = malloc(20 << 20) != NULL; }

void CUDART_CB announce(void *x) { printf("callback %d\n", *(int *)x); }

int main()
{
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
    static int registered[4];
    int *pinned, *mapped, *managed, *pooled;
    cudaStream_t stream;
    cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1);
    cudaHostAlloc(&pinned, 16, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&mapped, pinned, 0);
    cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped);
    cudaMallocManaged(&managed, 64);
    cudaMallocAsync(&pooled, 16, stream);
    for (int i = 0; i < 4; i++)
        pinned[i] = registered[i] = managed[i] = i;

    bump<<<1, 4, 0, stream>>>(mapped, 10);
    bump<<<1, 4, 0, stream>>>(registered, 20);
    cudaMemcpyAsync(pooled, pinned, 16, cudaMemcpyHostToDevice, stream);
    bump<<<1, 4, 0, stream>>>(pooled, 100);
    cudaMemcpyAsync(pinned, pooled, 16, cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, announce, pinned + 3);
    cudaFreeAsync(pooled, stream);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
    cudaHostUnregister(registered);
    printf("%d %d\n", pinned[1], registered[1]);

    std::thread workers[3];
    for (int t = 0; t < 3; t++)
        workers[t] = std::thread([=] {
            bump<<<1, 1, 0, cudaStreamPerThread>>>(managed + t, t);
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    for (std::thread &worker : workers)
        worker.join();
    printf("%d %d\n", managed[1], managed[2]);

    void *arguments[] = {&managed};
    cudaLaunchCooperativeKernel((void *)together, 3, 32, arguments);
    hoard<<<1, 1>>>(managed + 8);
    cudaDeviceSynchronize();
    printf("%d %d\n", managed[3], managed[8]);

    char *pitched, flat[3][5];
    size_t pitch;
    cudaMallocPitch(&pitched, &pitch, 5, 3);
    cudaMemset2D(pitched, pitch, 'a', 5, 3);
    rows<<<3, 5>>>(pitched, pitch);
    cudaMemcpy2D(flat, 5, pitched, pitch, 5, 3, cudaMemcpyDeviceToHost);
    printf("%.15s\n", flat[0]);

    const float texels[2][2] = {{0, 1}, {2, 4}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 2, 2);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice);
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, NULL);
    sample<<<1, 1>>>(texture, (float *)mapped);
    cudaDeviceSynchronize();
    printf("%g %s\n", *(float *)pinned, cudaGetErrorString(cudaGetLastError()));
    cudaDestroyTextureObject(texture);
    cudaFreeArray(resource.res.array.array);
}
