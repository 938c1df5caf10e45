// ex_maximum: find the largest value of each row, a block to a row.
// Fold the upper half onto the lower until one value is left, as the
// lesson reduce_halves does for a sum.
//@ buffer int x[16][256] = (col * 37 + row * 11 + 5) % 256 + row
//@ buffer int largest[16]
//@ launch maximum<<<16, 256>>>(x, largest)
//@ expect largest == 255 + i
__global__ void maximum(const int *x, int *largest)
{
    __shared__ int best[256];
    int t = threadIdx.x;
    best[t] = x[blockIdx.x * 256 + t];
    // TODO: bring the largest to best[0].
    if (t == 0)
        largest[blockIdx.x] = best[0];
}
