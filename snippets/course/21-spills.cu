// spills: fewer registers buy occupancy, and may cost far more.
// The bounds ask for 4 blocks of 256 on an SM, which leaves a thread
// too few registers for `held`: the rest spills to memory (Limits).
// Sweep BLOCKS=1..4 (Alt+Q): at 1 the spills go, and a GPU is faster.
#define BLOCKS 4
#define LIVE 80
//@ let n = on_gpu ? 1 << 18 : 1 << 9
//@ buffer float x[LIVE][n] = 1
//@ launch mix<<<n / 256, 256>>>(x, n, 20)
//@ expect x == 1
__global__ void __launch_bounds__(256, BLOCKS)
    mix(float *x, int n, int rounds)
{
    x += blockIdx.x * blockDim.x + threadIdx.x;
    float held[LIVE];
#pragma unroll
    for (int k = 0; k < LIVE; k++)
        held[k] = x[k * n];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            held[k] = 0.5f * (held[k] + held[(k + 5) % LIVE]);
    }
#pragma unroll
    for (int k = 0; k < LIVE; k++)
        x[k * n] = held[k];
}
