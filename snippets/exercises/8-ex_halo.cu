// ex_halo: sum each element with its two neighbours, from a tile.
// The tile has a spare cell at each end, for the neighbours that
// belong to other blocks. Beyond the ends of x, the value is 0.
//@ let n = 1024
//@ buffer int x[n] = i + 1
//@ buffer int y[n]
//@ launch smooth<<<n / 128, 128>>>(x, y, n)
//@ expect y == i + x[i] + (i + 1 < n ? x[i + 1] : 0)
__global__ void smooth(const int *x, int *y, int n)
{
    __shared__ int tile[1 + 128 + 1];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    tile[t + 1] = x[i];
    if (t == 0) {
        tile[0] = tile[129] = 0; // TODO: fetch the two neighbours.
    }
    __syncthreads();
    y[i] = tile[t] + tile[t + 1] + tile[t + 2];
}
