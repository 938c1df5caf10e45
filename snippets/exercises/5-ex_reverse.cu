// ex_reverse: reverse each block's stretch of an array, in place.
// A thread needs a value that another will overwrite, so pass them
// through shared memory. If a barrier is missing, ^K says where.
//@ buffer int x[8][256] = i
//@ launch reverse<<<8, 256>>>(x)
//@ expect x == row * 256 + 255 - col
__global__ void reverse(int *x)
{
    __shared__ int held[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    held[t] = x[i];
    // TODO: give x[i] the value from the other end.
}
