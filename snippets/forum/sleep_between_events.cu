// sleep_between_events: "events count my host code's time too".
// An idle stream stamps an event at once, so the span holds whatever
// the host does before it records the second. (On Windows, the WDDM
// driver sends work in batches: both events may leave together, and
// the sleep then seems to vanish.) Cure: sleep after `record stop`.
//@ let n = 1 << 14
//@ buffer float x[n] = 1
//@ record start
//@ launch twice<<<cover(n), 256>>>(x, n)
//@ sleep 100
//@ record stop
//@ elapsed start, stop
//@ expect x == 2
__global__ void twice(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}
