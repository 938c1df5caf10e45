// It looks as if it could be split, but its kernels' bodies are hidden in a macro.
#include <cstdio>

#define ELEMENTWISE(name, op) __global__ void name(int *x) { x[threadIdx.x] op 3; }
ELEMENTWISE(plus, +=)
ELEMENTWISE(times, *=)

int main()
{
    int *x;
    cudaMallocManaged(&x, 2 * sizeof *x);
    x[1] = 4;
    plus<<<1, 2>>>(x);
    times<<<1, 2>>>(x);
    cudaDeviceSynchronize();
    printf("%d\n", x[1]);
}
