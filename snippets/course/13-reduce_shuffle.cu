// reduce_shuffle: a sum, step 4 of 4: registers and warp shuffles.
// Each thread first sums many elements. A warp then folds its 32 sums
// with no shared memory and no barrier. Try cover(n) as the grid,
// where every warp goes to the total with only 32 elements.
//@ let n = on_gpu ? 1 << 24 : 1 << 16
//@ buffer float x[n] = i % 2
//@ buffer float total[1] = 0
//@ launch sum<<<8 * sm_count, 256>>>(x, total, n)
//@ expect total == n / 2
__global__ void sum(const float *x, float *total, int n)
{
    float mine = 0;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = first; i < n; i += gridDim.x * blockDim.x)
        mine += x[i];
    for (int half = 16; half > 0; half /= 2)
        mine += __shfl_down_sync(0xffffffff, mine, half);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, mine);
}
