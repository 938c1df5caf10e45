#include "tests/support/session.h"

static void assert_offer(const char *source, const char *expected)
{
    g_autoptr(Report) report = run_source(source);
    g_assert_cmpstr(report->offer, ==, expected);
    assert_clean(report);
    g_assert_cmpstr(ITEM(Launch, report->launches, 0)->status, ==, "cudaSuccess");
}

TEST(flat, "/both/offer/one-dimension")
{
    assert_offer(
        "__global__ void add(const float *__restrict__ a, float b[], int *out, float scale, size_t count)\n"
        "{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < count) out[i] = a[i] * scale + b[i]; }",
        "//@ let n = 1024\n//@ buffer float a[n] = i\n//@ buffer float b[n] = i\n//@ buffer int out[n]\n"
        "//@ launch add<<<cover(n), 256>>>(a, b, out, 2, n)\n");
}

TEST(square, "/both/offer/two-dimensions-templates-and-tiles")
{
    assert_offer("#define TILE 8\nnamespace ns { template <class T, bool Flip = false> __global__ void "
                 "copy(const T *in, T *out, int width, int height)\n"
                 "{ __shared__ T tile[TILE][TILE + 1]; int x = blockIdx.x * TILE + threadIdx.x, y = "
                 "blockIdx.y * TILE + threadIdx.y;\n"
                 "  tile[threadIdx.y][threadIdx.x] = in[y * width + x]; out[y * width + x] = "
                 "tile[threadIdx.y][threadIdx.x]; } }",
                 "//@ let n = 256\n//@ buffer float in[n][n] = i % 100\n//@ buffer float out[n][n]\n"
                 "//@ launch ns::copy<float, false><<<cover(n, n), dim3(TILE, TILE)>>>(in, out, n, n)\n");
}

TEST(dynamic, "/both/offer/dynamic-shared-memory-and-structs")
{
    assert_offer("struct P { float a; };\n__global__ void k(double *x, P p, P *) { extern __shared__ double "
                 "s[]; s[threadIdx.x] = p.a; x[threadIdx.x] += s[threadIdx.x]; }",
                 "//@ let n = 1024\n//@ buffer double x[n] = i\n//@ buffer P arg3[n] = {}\n//@ launch k<<<1, "
                 "256, block.x * sizeof(double)>>>(x, {}, arg3)\n");
}

TEST(no_live_run, "/offer/live-mode-shows-limits-and-runs-nothing")
{
    g_autoptr(Report) report = report_for((Request){
        ACTION_LIVE, .source = "template <class T> __global__ void k(T *x) { x[threadIdx.x] = 1; }"});
    assert_clean(report);
    g_assert_false(report->ran);
    g_assert_cmpstr(ITEM(KernelInfo, report->kernels, 0)->name, ==, "k<float>");
}
