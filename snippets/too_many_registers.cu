// too_many_registers: a block that is legal in size, yet cannot launch.
// Errors gives the numbers. Step the block down, or put __launch_bounds__(1024) before `mix`.
#define LIVE 96
//@ buffer float data[LIVE][1024] = 1
//@ launch mix<<<1, 1024>>>(data, 3)
__global__ void mix(float *data, int rounds)
{
    float held[LIVE];
#pragma unroll
    for (int k = 0; k < LIVE; k++)
        held[k] = data[k * blockDim.x + threadIdx.x];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            held[k] = 0.5f * held[k] + held[(k + 5) % LIVE];
    }
#pragma unroll
    for (int k = 0; k < LIVE; k++)
        data[k * blockDim.x + threadIdx.x] = held[k];
}
