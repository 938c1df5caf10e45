#include <stdio.h>
#include <conio.h>
#include <cutil_inline.h>

texture<float, 1, cudaReadModeElementType> line;
texture<float, 2> plane, pitched;
static texture<unsigned char, cudaTextureType1D, cudaReadModeNormalizedFloat> bytes;
__constant__ float scale;

__global__ void sample(float *out)
{
    int i = threadIdx.x;
    out[i] = scale * tex1Dfetch(line, i);
    out[4 + i] = tex2D(plane, i * 0.25f + 0.25f, 0.25f);
    out[8 + i] = tex2D(pitched, i, 1);
    out[12 + i] = tex1Dfetch(bytes, i);
}

void main(int argc, char **argv)
{
    CUT_DEVICE_INIT(argc, argv);
    float host[16] = {1, 2, 3, 4, 5, 6, 7, 8}, two = 2, *linear, *rows, *out;
    unsigned char *small;
    unsigned int timer = 0;
    size_t pitch;
    cudaArray *array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cutilCheckError(cutCreateTimer(&timer));
    CUT_SAFE_CALL(cutStartTimer(timer));
    CUDA_SAFE_CALL(cudaMalloc((void **)&linear, 32));
    cutilSafeCall(cudaMalloc((void **)&out, 64));
    cudaMalloc(&small, 4);
    cudaMemset(small, 51, 4);
    cudaMallocPitch(&rows, &pitch, 16, 2);
    cudaMallocArray(&array, &format, 4, 2);
    cudaMemcpy(linear, host, 32, cudaMemcpyHostToDevice);
    cudaMemcpy2D(rows, pitch, host, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaMemcpyToArray(array, 0, 0, host, 32, cudaMemcpyHostToDevice);
    cutilSafeCall(cudaMemcpyToSymbol("scale", &two, sizeof two));
    plane.normalized = true;
    plane.filterMode = cudaFilterModeLinear;
    plane.addressMode[0] = cudaAddressModeWrap;
    cutilSafeCall(cudaBindTexture(0, line, out, 32));
    cutilSafeCall(cudaBindTexture(0, line, linear));
    cutilSafeCall(cudaBindTexture(NULL, bytes, small, 4));
    cutilSafeCall(cudaBindTextureToArray(plane, array, format));
    cutilSafeCall(cudaBindTexture2D(0, pitched, rows, format, 4, 2, pitch));
    sample<<<1, 4>>>(out);
    cudaUnbindTexture(line);
    CUT_CHECK_ERROR("sample");
    cudaThreadSynchronize();
    cudaMemcpy(host, out, 64, cudaMemcpyDeviceToHost);
    cutStopTimer(timer);
    for (int i = 0; i < 16; i++)
        printf("%.1f ", host[i]);
    printf("%d\n", cutGetTimerValue(timer) > 0);
    cudaThreadExit();
    getch();
    return;
}
