#include "runtime/compile/nvrtc.h"
#include "tests/support/session.h"

TEST(warnings, "/diagnostics/a-warning-has-its-place-and-stops-nothing")
{
    g_autoptr(Report) report = compile_source("// é\r\n__global__ void k()\r\n{\r\n\t\tint unused;\r\n}");
    const Finding *finding = assert_finding(report, "compile", 4, "never referenced");
    g_assert_cmpstr(finding->severity, ==, SEVERITY_WARNING);
    g_assert_cmpint(finding->column, ==, 7);
    g_assert_cmpint(report->exit_status, ==, EXIT_CLEAN);
}

TEST(templates, "/diagnostics/an-error-in-a-template-names-its-use")
{
    g_autoptr(Report) report = compile_source(
        "template <class T> __device__ void f(T x) { x.go(); }\n\n__global__ void k() { f(1); }\n");
    g_assert_cmpfloat(
        g_array_index(assert_finding(report, "compile", 1, "class type")->related_lines, double, 0), ==, 3);
}

TEST(headers, "/diagnostics/an-error-in-a-header-lands-on-its-include")
{
    write_beside("my lib/util.cuh", "#pragma once\n\n__device__ int f() { return nope; }\n", -1);
    g_autoptr(Report) report = compile_source("\n#include \"my lib/util.cuh\"\n#include \"absent.h\"\n");
    assert_finding(report, "compile", 2, "util.cuh, line 3: identifier \"nope\"");
    assert_finding(report, "compile", 3, "no header absent.h");
}

TEST(not_ascii, "/diagnostics/a-character-that-is-not-ascii-is-named")
{
    g_autoptr(Report) letter = compile_source("// é\n__global__ void k(int größe) {}\n");
    const Finding *finding = assert_finding(letter, "compile", 2, "`ö` (U+00F6) is not ASCII");
    g_assert_cmpint(finding->column, ==, 25);
    g_assert_true(g_str_has_suffix(finding->message, "plain letters."));
    write_beside("wide.cuh", "\n__device__ int f() { return 1\uFF1B }\n", -1);
    g_autoptr(Report) sign = compile_source("#include \"wide.cuh\"\n");
    assert_finding(sign, "compile", 1, "wide.cuh, line 2: `\uFF1B` (U+FF1B) is not ASCII");
    g_autoptr(Report) ascii = compile_source("__global__ void k() { @ }\n");
    assert_finding(ascii, "compile", 1, "unrecognized token");
}

TEST(redefined, "/diagnostics/a-macro-of-the-hosts-is-not-placed-in-the-source")
{
    g_autoptr(Report) report = compile_source(
        "#define LITTLE_ENDIAN 7\nstatic_assert(LITTLE_ENDIAN == 7);\n__global__ void k() {}\n");
    // Before that, the warning is off for the sake of libcu++.
    if (nvrtc_version(NULL) >= 1208)
        assert_finding(report, "compile", 1, "`LITTLE_ENDIAN` is a macro already");
    g_assert_cmpint(report->exit_status, ==, EXIT_CLEAN);
}

TEST(deprecated, "/diagnostics/only-the-users-own-deprecated-names-get-a-warning")
{
    g_autoptr(Report) report =
        compile_source("#include <curand_kernel.h>\n[[deprecated]] __device__ void old() {}\n"
                       "__global__ void k() { old(); }\n");
    assert_finding(report, "compile", 3, "was declared deprecated");
    g_assert_cmpuint(report->findings->len, ==, 1);
}

TEST(assembler, "/diagnostics/the-assembler-speaks-in-the-users-names")
{
    g_autoptr(Report) shared = compile_source(
        "\n__global__ void k(float *x) { __shared__ float s[20000]; s[threadIdx.x] = 1; x[0] = s[7]; }");
    assert_finding(shared, "compile", 2, "k declares 80,000 bytes of static shared memory");
    g_autoptr(Report) bodiless =
        compile_source("__device__ int f(int);\n__global__ void k(int *x) { *x = f(1); }");
    assert_finding(bodiless, "compile", 1, "f(int) is declared, but has no body");
    g_autoptr(Report) newer = report_for(
        (Request){.arch = "sm_75", .source = "__global__ void k() { asm(\"cp.async.wait_all;\"); }"});
    assert_finding(newer, "compile", 0, "`--arch sm_80`");
}

TEST(unfinished, "/diagnostics/the-end-of-the-source-is-its-last-line")
{
    g_autoptr(Report) report = compile_source("__global__ void k()\n{\n    __syncthreads();\n");
    assert_finding(report, "compile", 3, "expected a \"}\"");
}

TEST(old_cub, "/diagnostics/block-load-compiles-or-names-the-toolkit-that-has-it")
{
    static const char *const headers[] = {"cub/cub.cuh", "cub/block/block_load.cuh"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *source = g_strdup_printf("#include <%s>\n__global__ void k(int *x) { int a[2]; "
                                                  "cub::BlockLoad<int, 32, 2>().Load(x, a); *x = a[1]; }",
                                                  headers[i]);
        g_autoptr(Report) report = compile_source(source);
        if (nvrtc_version(NULL) >= 1204)
            assert_clean(report);
        else
            assert_finding(report, "compile", i ? 1 : 2, "from CUDA 12.4 on");
    }
}

TEST(int_exponent, "/both/diagnostics/pow-takes-an-int-exponent")
{
    g_autoptr(Report) report =
        run_source("//@ buffer double x[4] = i\n//@ launch k<<<1, 4>>>(x, 3)\n//@ expect x ~= 3 * pow(1.0 * "
                   "i, 3) + 1 within 1e-6\n"
                   "__device__ float powi(float, int) { return 1; }\n"
                   "__global__ void k(double *x, int n) { double &v = x[threadIdx.x]; v = pow(v, n) + "
                   "pow((float)v, n) + std::pow(v, n) + powi(0.f, 0); }");
    assert_clean(report);
}
