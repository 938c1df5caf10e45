// any_length: choosing a grid and a block for any number of elements.
// Take a block that is a multiple of 32, round the grid up, and let
// the threads past the end do nothing. `spare` counts those.
// Try n = 1, 256 and 257. Then round down, with n / threads.
//@ let n = 100003
//@ let threads = 256
//@ let blocks = (n + threads - 1) / threads
//@ buffer int x[n]
//@ buffer int spare[1] = 0
//@ launch number<<<blocks, threads>>>(x, n, spare)
//@ expect x == i
//@ expect spare == blocks * threads - n
__global__ void number(int *x, int n, int *spare)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = i;
    else
        atomicAdd(spare, 1);
}
