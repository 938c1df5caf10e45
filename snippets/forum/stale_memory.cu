// stale_memory: "the answer is right, so the kernel must have run".
// The second launch is refused, yet its answer may look right: memory
// that is freed and allocated again keeps what the first one wrote.
// This is a whole program, so ^R runs it. Cure: a block of 256. And
// always check cudaGetLastError() after a launch.
#include <stdio.h>

__global__ void squares(int *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = i * i;
}

void attempt(int block)
{
    const int n = 2048;
    int host[n], *x;
    cudaMalloc(&x, sizeof host);
    squares<<<n / block, block>>>(x);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    printf("blocks of %d: 12 squared is %d\n", block, host[12]);
    cudaFree(x);
}

int main()
{
    int *other; // keeps the driver from giving the memory back
    cudaMalloc(&other, 4);
    attempt(1024);
    attempt(2048);
    cudaFree(other);
}
