// Kernels whose parameters depend on the preprocessor, launched by a plan and by a program.
#include "tests/support/session.h"

#define SAYS "printf(\"%d %g\", a, (double)b);"

static const char *const kernels[] = {
    "__global__ void k(int a, float b\n#ifdef DEBUG\n, int *log\n#endif\n) {" SAYS "}",
    "__global__ void k(\n#ifdef DEBUG\nlong a,\n#else\nint a,\n#endif\nfloat b) {" SAYS "}",
    "#ifdef DEBUG\n__global__ void k(int b, int a)\n#else\n__global__ void k(int a, int b)\n#endif\n{" SAYS
    "}",
    "#if 0\n__global__ void k() {\n#elif defined(DEBUG)\n__global__ void k(int a) {\n int b;\n#else\n"
    "__global__ void k(int a, double c) {\n double b = c;\n#endif\n#pragma unroll\nfor (int n = 0; n < 1; "
    "n++) {" SAYS "} }",
    "template <class T> __global__ void k(\n#ifndef __CUDACC__\nT b, T a\n#else\nT a, T b\n#endif\n) {" SAYS
    "}",
    "#ifndef DEBUG\n#ifdef MORE\n#endif\n__device__ void f() {}\nextern \"C\"\n#endif\n__global__ void k(int "
    "a,\n"
    "#if 1\n#ifdef DEBUG\nchar c,\n#endif\nint b,\n#endif\nshort = 0, long = 0) {" SAYS "}",
    "#ifdef DEBUG\n__global__ void unused(\n#ifdef MORE\nint a\n#endif\n) {}\n#endif\n"
    "__global__ void\n#if __CUDA_ARCH__ >= 500\n__launch_bounds__(64)\n#endif\nk(int a, float b) {" SAYS "}",
};

static void assert_plan_passes_both(const char *kernel)
{
    g_autofree char *source = g_strconcat(kernel, "\n//@ launch k<<<1, 1>>>(3, 7)\n", NULL);
    g_autoptr(Report) report = report_for((Request){ACTION_RUN, .source = source});
    assert_clean(report);
    g_assert_cmpstr(report->output->str, ==, "3 7");
}

TEST(varied_in_plan, "/both/heads/a-plan-passes-the-parameters-that-the-if-lines-leave")
{
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++)
        assert_plan_passes_both(kernels[i]);
}

TEST(varied_in_program, "/both/heads/a-program-passes-them-and-keeps-its-lines")
{
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        int lines = 1;
        for (const char *at = kernels[i]; *at; at++)
            lines += *at == '\n';
        g_autofree char *source = g_strdup_printf(
            "%s\nint main() { k<<<1, 1>>>(3, 7); cudaDeviceSynchronize(); return __LINE__ - %d; }",
            kernels[i], lines + 1);
        g_autoptr(Report) report = report_for((Request){ACTION_RUN, .source = source});
        assert_clean(report);
        g_assert_cmpuint(report->findings->len, ==, 0); // nvcc was not needed
        g_assert_cmpstr(report->output->str, ==, "3 7");
    }
}

TEST(from_macros, "/both/heads/a-macro-may-write-parameters")
{
    assert_plan_passes_both("#define BOTH int a, float b\n__global__ void k(BOTH) {" SAYS "}");
    assert_plan_passes_both("#define BOTH int a, float b\n#ifdef DEBUG\n__global__ void k(int a) {}\n#else\n"
                            "__global__ void k(BOTH) {" SAYS "}\n#endif");
    assert_plan_passes_both("#define MORE , float b\n__global__ void k(int a MORE) {" SAYS "}");
    assert_plan_passes_both("#define NONE\n__global__ void k(int a NONE, float b NONE) {" SAYS "}");
    assert_plan_passes_both("#define IN(T, x) const T x\n__global__ void k(IN(int, a), IN(float, b)) {" SAYS
                            "}");
}

TEST(hard_names, "/both/heads/parameters-are-found-among-defaults-attributes-and-later-macros")
{
    assert_plan_passes_both("__global__ void k(int a __attribute__((unused)), float b) {" SAYS "}");
    assert_plan_passes_both("template <class T> __global__ void k(T a, T b) {" SAYS "}\n#define a max(1, 2)");
    assert_plan_passes_both("const int N = 1;\n"
                            "__global__ void k(int a, int c = N < 2, int b = 7, bool d = N > 2) {" SAYS "}");
}

TEST(mixed_overloads, "/split/a-macros-overload-of-a-written-kernel-is-refused")
{
    g_autoptr(Report) report = compile_source(
        "//@ launch k<<<1, 1>>>(3, 7)\n#define MAKE(T) __global__ void k(T a, T b) {" SAYS "}\n"
        "MAKE(int)\n__global__ void k(int a) {}\n");
    assert_finding(report, "compile", 1, "give it a name of its own");
}

TEST(too_varied, "/split/a-head-with-too-many-if-lines-is-refused")
{
    g_autoptr(GString) source = g_string_new("//@ launch k<<<1, 1>>>(1)\n__global__ void k(int a\n");
    for (int i = 0; i < 10; i++)
        g_string_append_printf(source, "#ifdef HAS_%d\n, int a%d\n#endif\n", i, i);
    g_autoptr(Report) report = compile_source(g_string_append(source, ") {}\n")->str);
    assert_finding(report, "compile", 0, "nine #if blocks in a row at most");
}
