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
