// elements_for_bytes: "only the first quarter of my array is right".
// cudaMemcpy and cudaMalloc count bytes, and a float has four.
// Press p on `back` in Results, to see where the good values end.
// Cure: copy n * sizeof(float).
//@ let n = 1000
//@ buffer float x[n] = i
//@ pageable float back[n] = 0
//@ launch twice<<<cover(n), 256>>>(x, n)
//@ copy back, x, n
//@ expect back == 2 * i
__global__ void twice(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}
