// null_host_pointer: "cudaMemcpy fails, and my results never arrive".
// The device's array is allocated, but the host's is not: the copy
// has nowhere to write. This is a whole program, so ^R runs it.
// Cure: give `host` memory, with new int[n].
#include <stdio.h>

__global__ void squares(int *x)
{
    x[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main()
{
    const int n = 32;
    int *host = NULL;
    int *x;
    cudaMalloc(&x, n * sizeof(int));
    squares<<<1, n>>>(x);
    cudaMemcpy(host, x, n * sizeof(int), cudaMemcpyDeviceToHost);
    if (host)
        printf("5 squared is %d\n", host[5]);
    cudaFree(x);
}
