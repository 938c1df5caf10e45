// fma_latency: how many cycles does a multiply-add take?
// One thread runs chains in which each step needs the one before, and
// reads clock64() around them. Only a GPU's count is in real cycles.
// Try CHAINS 2, 4 and 8: independent steps fill each other's waits.
#define CHAINS 1
#define STEPS 1024
//@ buffer float x[CHAINS] = 0
//@ buffer float cycles_each[1]
//@ launch chain<<<1, 1>>>(x, cycles_each, 1, 1)
//@ expect x == 2 * STEPS
__global__ void chain(float *x, float *cycles_each, float a, float b)
{
    float value[CHAINS] = {};
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) { // the first loads the code
        long long start = clock64();
#pragma unroll
        for (int step = 0; step < STEPS * CHAINS; step++)
            value[step % CHAINS] = fmaf(value[step % CHAINS], a, b);
        *cycles_each = float(clock64() - start) / (STEPS * CHAINS);
    }
    for (int k = 0; k < CHAINS; k++)
        x[k] = value[k];
}
