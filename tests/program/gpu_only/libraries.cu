#include <cstdio>
#include <cublas_v2.h>
#include <cufft.h>

__global__ void ones(cufftComplex *x) { x[threadIdx.x] = make_cuComplex(1, 0); }

int main()
{
    cufftComplex *x, *y;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&x, 64 * sizeof *x);
    cudaMalloc(&y, 64 * sizeof *y);
    ones<<<1, 64, 0, stream>>>(x);

    cufftHandle transform;
    cufftPlan1d(&transform, 64, CUFFT_C2C, 1);
    cufftSetStream(transform, stream);
    cufftExecC2C(transform, x, y, CUFFT_FORWARD);
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSetStream(blas, stream);
    float sum = 0, first = 0;
    cublasSasum(blas, 128, (float *)y, 1, &sum);
    cudaMemcpy(&first, y, sizeof first, cudaMemcpyDeviceToHost);
    printf("%g %g\n", first, sum);
    cublasDestroy(blas);
    cufftDestroy(transform);
}
