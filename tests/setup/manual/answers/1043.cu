// Count the multiples of 3.
// The count starts at 0.
// Each thread looks at one element.
//@ let n = 30000
//@ buffer int x[n] = 7 * i
//@ buffer int count[1] = 0
//@ launch tally<<<cover(n), 256>>>(x, count, n)
//@ expect count == n / 3
__global__ void tally(const int *x, int *count, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] % 3 == 0) {
        atomicAdd(count, 1) return;
    }
}
