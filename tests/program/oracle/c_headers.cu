#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <complex.h>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <device_functions.h>
#include <fenv.h>
#include <malloc.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#define N 4
#define min(a, b) ((a) < (b) ? (a) : (b))
typedef struct {
    int width;
    float *elements;
} Matrix;
typedef struct node {
    struct node *next;
    int v;
} node_t, *node_p;
struct timeval t0, t1;
FILE *fp;
float A[N][N], *B;
clock_t start;
cudaEvent_t ev;
dim3 grid(1, 1);
cudaError_t err;
cudaError_t addWithCuda(int *c, unsigned int size);
__global__ void MatAdd(float A[N][N], const Matrix m, int (*r)[N])
{
    A[threadIdx.x][threadIdx.y] = min(m.width, 9);
    r[0][0] = 3;
}
int main(void)
{
    int c;
    addWithCuda(&c, 1);
    printf("%d %g\n", c, A[3][3]);
    return 0;
}
cudaError_t addWithCuda(int *c, unsigned int size)
{
    float(*d)[N] = 0;
    int(*r)[N];
    Matrix m = {5};
    cudaError_t s = cudaMalloc((void **)&d, sizeof A);
    if (s != cudaSuccess) {
        goto Error;
    }
    cudaMalloc(&r, 16);
    MatAdd<<<grid, dim3(N, N)>>>(d, m, r);
    cudaMemcpy(A, d, sizeof A, cudaMemcpyDeviceToHost);
    cudaMemcpy(c, r, 4, cudaMemcpyDeviceToHost);
Error:
    cudaFree(d);
    return s;
}
