// float_speed: sin, sinf and __sinf: digits against time.
// sin works in double, which most GPUs do far more slowly than float.
// __sinf is a few instructions, and loses digits as x grows. Compare
// them on a GPU, and try reach = 100000 there: which expect fails?
//@ let n = on_gpu ? 1 << 20 : 1 << 10
//@ let reach = 3.0
//@ buffer float x[n] = reach * random()
//@ buffer double exact[n]
//@ buffer float single[n]
//@ buffer float fast[n]
//@ launch with_sin<<<n / 256, 256>>>(x, exact)
//@ launch with_sinf<<<n / 256, 256>>>(x, single)
//@ launch with_fast_sinf<<<n / 256, 256>>>(x, fast)
//@ expect single ~= exact[i] within 1e-5
//@ expect fast ~= exact[i] within 1e-4
#define SUM_OF_SINES(name, Real, sine)                 \
    __global__ void name(const float *x, Real *sums)   \
    {                                                  \
        int i = blockIdx.x * blockDim.x + threadIdx.x; \
        Real sum = 0;                                  \
        for (int k = 0; k < 64; k++)                   \
            sum += sine(Real(x[i] + k / 64.0f));       \
        sums[i] = sum;                                 \
    }

SUM_OF_SINES(with_sin, double, sin)
SUM_OF_SINES(with_sinf, float, sinf)
SUM_OF_SINES(with_fast_sinf, float, __sinf)
