// reduce_halves: a sum, step 3 of 4: fold one half onto the other.
// The threads at work now sit together, so whole warps drop out, and
// no two share a bank. Next is reduce_shuffle.
// Try it without __syncthreads(): ^K tells which threads race.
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
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] += part[t + half];
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}
