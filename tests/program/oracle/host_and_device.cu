#include <cassert>
#include <cstdio>
#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double *a, double v)
{
    return 0;
}
#endif
HD inline int where()
{
#ifdef __CUDA_ARCH__
    return threadIdx.x + 1;
#else
    return 0;
#endif
}
struct __align__(16) P
{
    float x, y;
    HD P(float x = 0) : x(x), y(rsqrtf(x)) {}
    void print() const
    {
        printf("%g %g\n", x, y);
    }
    static const int K = 3;
    static int count;
};
int P::count = 0;
extern "C" {
__global__ void k(P *p, double *d);
}
__device__ volatile int flag;
__constant__ struct {
    int a, b;
} cfg = {1, 2};
__device__ __forceinline__ unsigned lane()
{
    unsigned r;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(r));
    return r;
}
int main()
{
    P *p;
    double *d;
    cudaMallocManaged(&p, sizeof(P));
    cudaMallocManaged(&d, 8);
    *d = 0;
    k<<<1, 2>>>(p, d);
    cudaDeviceSynchronize();
    p->print();
    printf("%d %g %g %g %g\n", where(), *d, sinpif(0.5f), normcdf(0.),
           (double)umin(1u, 2u) + llmax(1, 2) + rcbrtf(8.f));
}
extern "C" __global__ void k(P *p, double *d)
{
    if (lane())
        *p = P(where() + cfg.b);
    atomicAdd(d, P::K);
    flag = 1;
}
