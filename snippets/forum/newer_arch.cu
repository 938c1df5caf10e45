// newer_arch: "identifier is undefined", yet it is in the manual.
// The compiler offers only what the architecture that it compiles for
// has, and __reduce_add_sync came with sm_80. nvcc's default is older
// than most GPUs. Cure: -arch=sm_80, or no options line at all, which
// compiles for the device. On the command line it is --arch.
//@ options -arch=sm_75
//@ buffer int total[1]
//@ launch sum_lanes<<<1, 32>>>(total)
//@ expect total == 31 * 32 / 2
__global__ void sum_lanes(int *total)
{
    int sum = __reduce_add_sync(0xffffffff, threadIdx.x);
    if (threadIdx.x == 0)
        *total = sum;
}
