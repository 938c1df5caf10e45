#include <stdio.h>
#ifdef A
__global__ void k(int *p, int v, int w)
#else
__global__ void k(int *p, int w, int v)
#endif
{ p[threadIdx.x]=v; }
int main() { int *p; cudaMallocManaged(&p, 16); k<<<1,4>>>(p, 1, 7); cudaDeviceSynchronize(); printf("got %d\n", p[3]); cudaFree(p); }
