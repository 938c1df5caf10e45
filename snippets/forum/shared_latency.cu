// shared_latency: how many cycles does a read of shared memory take?
// One thread follows a ring of indices, so no read can start before
// the last has ended. Only a GPU's count is in real cycles.
// Try `ring` in place of `near` in the timed loop, for global memory.
#define STEPS 1000
//@ buffer int ring[256] = (i + 1) % 256
//@ buffer int last[1]
//@ buffer float cycles_each[1]
//@ launch chase<<<1, 1>>>(ring, last, cycles_each)
//@ expect last == STEPS % 256
__global__ void chase(const int *ring, int *last, float *cycles_each)
{
    __shared__ volatile int near[256];
    for (int k = 0; k < 256; k++)
        near[k] = ring[k];
    int at = 0;
    long long start = clock64();
    for (int step = 0; step < STEPS; step++)
        at = near[at];
    *last = at;
    *cycles_each = float(clock64() - start) / STEPS;
}
