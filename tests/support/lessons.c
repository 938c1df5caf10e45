#include "tests/support/lessons.h"

#include "tui/files/snippets.h"

// clang-format off
static const Fault faults[] = {
    {"block_of_4096", "launch-config", "a block may have 1024", "<<<1, n>>>", "<<<cover(n), 256>>>"},
    {"copy_too_large", "bad-copy", "8000 bytes", "sizeof(double)", "sizeof(*x)"},
    {"elements_for_bytes", "expect", "750 of 1000", "back, x, n", "back, x, n * sizeof(float)"},
    {"empty_grid", "launch-config", "grid of 0", "<<<n / 256", "<<<(n + 255) / 256"},
    {"flat_index", "expect", "image[1][0] was never written", "image[x]", "image[y * w + x]"},
    {"float_precision", "expect", "is 19959.4", "typedef float", "typedef double"},
    {"idle_stream_events", "timing", "none of the work", " on idle", " on busy"},
    {"memset_bytes", "expect", "is 16843009", "@ memset x, 1", "@ launch fill<<<4, 256>>>(x, 1)"},
    {"missing_guard", "out-of-bounds", "x[1000]", "x[i] = i;", "if (i < n) x[i] = i;"},
    {"newer_arch", "compile", "__reduce_add_sync", "//@ options -arch=sm_75", ""},
    {"null_host_pointer", "bad-copy", "into NULL", "host = NULL", "host = new int[n]"},
    {"stale_memory", "uninitialized", "an earlier result", "attempt(2048)", "attempt(256)"},
    {"texture_fetch", "texture", "tex1Dfetch", "= tex1D<", "= tex1Dfetch<"},
    {"sleep_between_events", "timing", "the host's own time",
     "sleep 100\n//@ record stop", "record stop\n//@ sleep 100"},
    {"small_shared", "out-of-bounds", "", "<<<1, n, n>>>", "<<<1, n, n * sizeof(int)>>>"},
    {"too_many_registers", "launch-config", "a block may have 65,536", "LIVE 96", "LIVE 32"},

    {"ex_add", "expect", "never written",
     "// TODO", "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) c[i] = a[i] + b[i]; //"},
    {"ex_mirror", "expect", "never written",
     "// TODO", "if (x < w && y < h) out[y * w + x] = in[y * w + w - 1 - x]; //"},
    {"ex_stride", "expect", "x[256]", "// TODO", "for (; i < n; i += gridDim.x * blockDim.x) //"},
    {"ex_count", "expect", "count[0] is 0", "// TODO", "atomicAdd(count, 1); //"},
    {"ex_reverse", "expect", "2048 of 2048", "// TODO", "__syncthreads(); x[i] = held[255 - t]; //"},
    {"ex_maximum", "expect", "16 of 16",
     "// TODO", "for (int h = 128; h; h /= 2) { __syncthreads(); if (t < h) best[t] = max(best[t], best[t + h]); } //"},
    {"ex_warp_scan", "expect", "x[0][1]",
     "// TODO", "for (int d = 1; d < 32; d *= 2) { int v = __shfl_up_sync(~0u, sum, d); if (threadIdx.x % 32 >= d) sum += v; } //"},
    {"ex_halo", "expect", "14 of 1024",
     "// TODO", "tile[0] = i ? x[i - 1] : 0; tile[129] = i + 128 < n ? x[i + 128] : 0; //"},
};
// clang-format on

const Fault *lesson_fault(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        if (g_str_equal(faults[i].name, name))
            return &faults[i];
    return NULL;
}

char *lesson_text(const char *name, const char *before, const char *after)
{
    g_assert_nonnull(snippet_named(name));
    GString *text = g_string_new(snippet_named(name)->text);
    if (before && !g_string_replace(text, before, after, 0))
        g_error("%s has no \"%s\"", name, before);
    return g_string_free(text, FALSE);
}
