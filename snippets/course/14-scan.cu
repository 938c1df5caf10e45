// scan: running totals, in three launches.
// Each block scans its own stretch and notes its total. The totals
// are scanned in turn, and added to the stretches that follow them.
// Comment out the last launch, and press p on x in Results.
#define BLOCK 256
//@ let n = BLOCK * BLOCK
//@ buffer int x[n] = 1
//@ buffer int totals[BLOCK]
//@ launch scan<<<BLOCK, BLOCK>>>(x, totals)
//@ launch scan<<<1, BLOCK>>>(totals, nullptr)
//@ launch add_earlier<<<BLOCK - 1, BLOCK>>>(x + BLOCK, totals)
//@ expect x == i + 1
__global__ void scan(int *x, int *totals)
{
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, sum = x[blockIdx.x * BLOCK + t];
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        sums[t] = sum;
        __syncthreads();
        if (t >= reach)
            sum += sums[t - reach];
        __syncthreads();
    }
    x[blockIdx.x * BLOCK + t] = sum;
    if (totals && t == BLOCK - 1)
        totals[blockIdx.x] = sum;
}

__global__ void add_earlier(int *x, const int *totals)
{
    x[blockIdx.x * BLOCK + threadIdx.x] += totals[blockIdx.x];
}
