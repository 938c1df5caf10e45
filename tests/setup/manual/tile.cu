//@ buffer int x[64] = i
//@ launch reverse<<<1, 64>>>(x)
__global__ void reverse(int *x)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = x[threadIdx.x];
    x[threadIdx.x] = tile[63 - threadIdx.x];
}
