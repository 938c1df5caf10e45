// small_shared: "an illegal memory access, in shared memory".
// The third number of a launch is bytes of dynamic shared memory, not
// elements, so this array is a quarter of what the kernel uses.
// Cure: ask for n * sizeof(int).
//@ let n = 1024
//@ buffer int x[n] = i
//@ launch reverse<<<1, n, n>>>(x, n)
//@ expect x == n - 1 - i
__global__ void reverse(int *x, int n)
{
    extern __shared__ int held[];
    held[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = held[n - 1 - threadIdx.x];
}
