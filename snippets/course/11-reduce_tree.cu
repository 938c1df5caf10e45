// reduce_tree: a sum, step 2 of 4: each block adds pairs of pairs.
// Only one thread of a block now goes to the total. But the threads
// at work are scattered, so every warp stays busy with a few lanes:
// see Alt+K, then reduce_halves. Sweep BLOCK=64..1024x2 (Alt+Q).
#define BLOCK 256
//@ let n = on_gpu ? 1 << 24 : 1 << 16
//@ buffer float x[n] = i % 2
//@ buffer float total[1] = 0
//@ launch sum<<<cover(n), BLOCK>>>(x, total, n)
//@ expect total == n / 2
__global__ void sum(const float *x, float *total, int n)
{
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    part[t] = i < n ? x[i] : 0;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0)
            part[t] += part[t + step];
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}
