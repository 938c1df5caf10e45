// too_many_registers: "too many resources requested for launch".
// A block's threads share one file of registers. On the first CUDA
// cards it held 8,192, so 18 registers x 512 threads was too much;
// today it holds 65,536. Errors gives this kernel's numbers.
// Cure: a smaller block, or keep fewer values alive at once: the
// same work fits with LIVE 32, in three passes.
#define LIVE 96
//@ buffer float x[96][1024] = 1
//@ launch mix<<<1, 1024>>>(x, 3)
//@ expect x == 8
__global__ void mix(float *x, int rounds)
{
#pragma unroll 1
    for (int pass = 0; pass < 96 / LIVE; pass++) {
        float *mine = x + pass * LIVE * 1024 + threadIdx.x;
        float held[LIVE];
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            held[k] = mine[k * 1024];
        for (int round = 0; round < rounds; round++) {
#pragma unroll
            for (int k = 0; k < LIVE; k += 2)
                held[k] = held[k + 1] = held[k] + held[k + 1];
        }
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            mine[k * 1024] = held[k];
    }
}
