//@ buffer float x[1000] = i
//@ launch twice<<<cover(1000), 256>>>(x, 1000)
//@ expect x == 2 * i
__global__ void twice(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}
