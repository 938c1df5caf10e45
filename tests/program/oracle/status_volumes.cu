#include <stdio.h>
__global__ void k(cudaPitchedPtr p, cudaExtent e)
{
    char *row = (char *)p.ptr + (blockIdx.x * e.height + threadIdx.y) * p.pitch;
    ((int *)row)[threadIdx.x] += 100 * blockIdx.x;
}
int main()
{
    int h[2][3][4];
    for (int i = 0; i < 24; i++)
        (&h[0][0][0])[i] = i;
    cudaExtent e = make_cudaExtent(16, 3, 2);
    cudaPitchedPtr d;
    printf("%d ", cudaMalloc3D(&d, e));
    cudaMemset3D(d, 0, e);
    cudaMemcpy3DParms p = {0};
    p.srcPtr = make_cudaPitchedPtr(h, 16, 4, 3);
    p.dstPtr = d;
    p.extent = e;
    p.kind = cudaMemcpyHostToDevice;
    printf("%d ", cudaMemcpy3D(&p));
    k<<<2, dim3(4, 3)>>>(d, e);
    p.dstPtr = p.srcPtr;
    p.srcPtr = d;
    p.kind = cudaMemcpyDeviceToHost;
    p.srcPos = make_cudaPos(4, 1, 0);
    p.extent = make_cudaExtent(8, 2, 2);
    cudaMemcpy3DAsync(&p, 0);
    cudaDeviceSynchronize();
    for (int i = 0; i < 24; i++)
        printf("%d ", (&h[0][0][0])[i]);
    p.extent.width = 4096;
    printf("%d %zu %zu %zu\n", cudaMemcpy3D(&p), d.pitch, d.xsize, d.ysize);
    cudaFree(d.ptr);
}
