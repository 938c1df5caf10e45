// overlap: copies and kernels at the same time, in four streams.
// Each stream copies a part up, works on it, and copies it back.
// Look at the lanes in Timings on a GPU. Then change `pinned` to
// `pageable`, or make every stream s[0].
//@ let n = on_gpu ? 1 << 21 : 1 << 14
//@ let steps = on_gpu ? 2000 : 100
//@ let bytes = n * sizeof(float)
//@ pinned float host[4 * n] = i % 100
//@ buffer float x[4 * n]
//@ stream s[4]
//@ record start
//@ repeat 4 as k
//@   let at = k * n
//@   copy x + at, host + at, bytes on s[k]
//@   launch count_up<<<cover(n), 256, 0, s[k]>>>(x + at, n, steps)
//@   copy host + at, x + at, bytes on s[k]
//@ end
//@ record stop
//@ elapsed start, stop
//@ expect host == i % 100 + steps
__global__ void count_up(float *x, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float value = x[i];
    for (int step = 0; step < steps; step++)
        value += 1;
    x[i] = value;
}
