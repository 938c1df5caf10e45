#include <cstdio>
struct Buf {
    float *d;
    cudaStream_t s;
    cudaEvent_t e;
    int n;
    __device__ int size() const
    {
        return n;
    }
};
__global__ void k(Buf b)
{
    printf("%d\n", b.size());
}
inline cudaError_t checkCuda(cudaError_t r)
{
    return r;
}
void CUDART_CB cb(cudaStream_t, cudaError_t, void *)
{
    puts("cb");
}
static __shared__ int sh[4];
__managed__ int total;
__device__ __managed__ float arr[2] = {1, 2};
namespace
{
struct Local {
    int v;
};
__global__ void anon(Local l)
{
    sh[0] = l.v;
    total = sh[0] + arr[1];
}
} // namespace
template <typename T> __device__ T dv;
template <int N> struct Tag {
};
template <class T> __global__ void tagged(T)
{
    total++;
}
int main()
{
    Buf b{};
    b.n = 4;
    cudaStreamCreate(&b.s);
    k<<<1, 1, 0, b.s>>>(b);
    checkCuda(cudaDeviceSynchronize());
    cudaStreamAddCallback(b.s, cb, 0, 0);
    anon<<<1, 1>>>({3});
    tagged<<<1, 1>>>(Tag<-2>{});
    tagged<<<1, 1>>>(make_float2(1, 2));
    tagged<<<1, 1>>>('c');
    cudaDeviceSynchronize();
    printf("%d\n", total);
}
