#include <stdio.h>
typedef float (*op_t)(float, float);
__device__ float add(float a, float b)
{
    return a + b;
}
template <class T> __device__ T mul(T a, T b)
{
    return a * b;
}
__device__ op_t p_add = add;
template <class T> using func_t = T (*)(T, T);
__device__ func_t<float> p_mul = mul<float>;
__global__ void k(op_t f)
{
    printf("%g\n", f(3, 4));
}
template <op_t F> __global__ void t()
{
    printf("%g\n", F(5, 6));
}
int main()
{
    op_t h;
    cudaMemcpyFromSymbol(&h, p_add, sizeof h);
    k<<<1, 1>>>(h);
    cudaMemcpyFromSymbol(&h, p_mul, sizeof h);
    k<<<1, 1>>>(h);
    t<add><<<1, 1>>>();
    void (*kp)(op_t) = k;
    kp<<<1, 1>>>(h);
    cudaDeviceSynchronize();
}
