// overlap: four streams, each copying a part up, working on it, and copying it back.
// Look at the lanes in Timings. Then change `pinned` to `pageable`, or `s[k]` to `default`.
//@ let part = 1 << 19
//@ let bytes = part * sizeof(float)
//@ pinned float host[4 * part] = i % 100
//@ buffer float x[4 * part]
//@ stream s[4]
//@ record start
//@ repeat 4 as k
//@   copy x + k * part, host + k * part, bytes on s[k]
//@   launch count_up<<<cover(part), 256, 0, s[k]>>>(x + k * part, part, 100)
//@   copy host + k * part, x + k * part, bytes on s[k]
//@ end
//@ record stop
//@ elapsed start, stop
//@ expect host == i % 100 + 100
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
