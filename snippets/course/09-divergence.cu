// divergence: a warp whose threads part ways runs both branches.
// Half of the threads take each branch in both launches. In groups
// of 1, every warp runs both loops; in groups of 32, only one.
// Alt+W steps through a warp, and ^T times both. Try 16 and 64.
//@ let n = on_gpu ? 1 << 20 : 1 << 12
//@ let steps = 500
//@ buffer float x[n]
//@ launch branch<1><<<cover(n), 256>>>(x, n, steps)
//@ expect x == (i % 2 ? steps : 2)
//@ launch branch<32><<<cover(n), 256>>>(x, n, steps)
//@ expect x == (i / 32 % 2 ? steps : 2)
template <int GROUP>
__global__ void branch(float *x, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 0;
    if (i / GROUP % 2) {
        for (int k = 0; k < steps; k++)
            value += 1;
    } else {
        for (int k = 0; k < steps; k++)
            value = 0.5f * value + 1;
    }
    if (i < n)
        x[i] = value;
}
