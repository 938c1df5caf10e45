#include <cstdio>

__global__ void greet(int words) { if (threadIdx.x == 0) printf("%d words\n", words); }

int main(int argc, char **)
{
    greet<<<1, 32>>>(argc - 1);
    return cudaDeviceSynchronize();
}
