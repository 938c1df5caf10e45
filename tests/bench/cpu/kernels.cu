// Each reads `in`, which holds numbers from 0 to 1, and writes `out`, which starts as zeros. loops.c has the
// same sums as plain loops, and kernels.cl the first two for Oclgrind.
#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out, int n)
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(saxpy)
{
    int i = INDEX;
    if (i < n) out[i] = 2 * in[i] + out[i];
}

KERNEL(tiled_product)
{
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        a[y][x] = in[row * n + start + x];
        b[y][x] = in[(n + start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

KERNEL(collatz)
{
    int steps = 0;
    for (unsigned value = INDEX + 1; value != 1; steps++) value = value % 2 ? 3 * value + 1 : value / 2;
    out[INDEX] = steps;
}

KERNEL(insertion_sort)
{
    float own[16];
    for (int i = 0; i < 16; i++) {
        float value = in[i * n + INDEX];
        int at = i;
        for (; at > 0 && own[at - 1] > value; at--) own[at] = own[at - 1];
        own[at] = value;
    }
    out[INDEX] = own[8];
}

KERNEL(global_histogram) { atomicAdd(&out[int(in[INDEX] * 256)], 1.0f); }

KERNEL(shared_histogram)
{
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[int(in[i] * 256)], 1);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], float(bins[threadIdx.x]));
}

KERNEL(shuffle_scan)
{
    float sum = in[INDEX];
    for (int by = 1; by < 32; by *= 2) {
        float before = __shfl_up_sync(~0u, sum, by);
        if (threadIdx.x % 32 >= by) sum += before;
    }
    out[INDEX] = sum;
}

KERNEL(tree_sum)
{
    __shared__ float part[256];
    part[threadIdx.x] = in[INDEX];
    for (int apart = blockDim.x / 2; apart; apart /= 2) {
        __syncthreads();
        if (threadIdx.x < apart) part[threadIdx.x] += part[threadIdx.x + apart];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

KERNEL(double_potential)
{
    double own = in[INDEX], sum = 0;
    for (int i = 0; i < n; i++) sum += 1 / sqrt((in[i] - own) * (in[i] - own) + 0.01);
    out[INDEX] = sum;
}

KERNEL(library_calls) { out[INDEX] = expf(in[INDEX]) * sinf(in[INDEX]) + logf(in[INDEX] + 1); }
