// reduce_atomic: a sum, step 1 of 4: every thread adds to one total.
// It is right, but all the threads queue at one address. Note the
// time (^T), and go on to reduce_tree, which sums the same data.
// Try `*total += x[i]`: additions get lost, and ^K finds the race.
//@ let n = on_gpu ? 1 << 24 : 1 << 16
//@ buffer float x[n] = i % 2
//@ buffer float total[1] = 0
//@ launch sum<<<cover(n), 256>>>(x, total, n)
//@ expect total == n / 2
__global__ void sum(const float *x, float *total, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, x[i]);
}
