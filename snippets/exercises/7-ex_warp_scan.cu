// ex_warp_scan: running totals within a warp, with no shared memory.
// __shfl_up_sync(0xffffffff, v, d) gives the v of the lane d below.
// Five steps are enough. All 32 lanes must make each call.
//@ buffer int x[8][32] = col + 1
//@ launch scan<<<1, 256>>>(x)
//@ expect x == (col + 1) * (col + 2) / 2
__global__ void scan(int *x)
{
    int sum = x[threadIdx.x];
    // TODO: add the values of all lower lanes to sum.
    x[threadIdx.x] = sum;
}
