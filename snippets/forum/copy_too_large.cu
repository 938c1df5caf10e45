// copy_too_large: "cudaMemcpy says invalid argument".
// The arrays were once doubles, and the size was left behind. A copy
// that runs past an allocation is refused whole: nothing arrives.
// Cure: take the size from the array, with n * sizeof(*x).
//@ let n = 1000
//@ pageable float host[n] = i
//@ buffer float x[n] = 0
//@ copy x, host, n * sizeof(double)
//@ launch twice<<<cover(n), 256>>>(x, n)
//@ expect x == 2 * i
__global__ void twice(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}
