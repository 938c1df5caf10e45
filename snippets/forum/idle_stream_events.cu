// idle_stream_events: "my events say that the kernel takes no time".
// An event marks a place in one stream. Three pairs surround the same
// launch: on an idle stream, on the kernel's, and on the default one,
// which waits for all the others. Compare them in Timings.
// Cure: record a0 and a1 on `busy`. Try `stream busy nonblocking`.
//@ let n = on_gpu ? 1 << 22 : 1 << 13
//@ buffer float x[n] = 0
//@ stream busy
//@ stream idle
//@ record c0 on default
//@ record b0 on busy
//@ record a0 on idle
//@ launch count_up<<<cover(n), 256, 0, busy>>>(x, n, 2000)
//@ record a1 on idle
//@ record b1 on busy
//@ record c1 on default
//@ elapsed a0, a1
//@ elapsed b0, b1
//@ elapsed c0, c1
//@ expect x == 2000
__global__ void count_up(float *x, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 0;
    for (int step = 0; step < steps; step++)
        value += 1;
    if (i < n)
        x[i] = value;
}
