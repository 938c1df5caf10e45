#include "tests/support/halves.h"

#include "runtime/host/compiler.h"

void assert_compiles(const char *source, guint kernels)
{
    g_autoptr(Report) report = compile_source(source);
    assert_clean(report);
    g_assert_cmpuint(report->kernels->len, ==, kernels);
}

void assert_splits(const char *declarations, const char *body, const char *output)
{
    g_autofree char *source = g_strdup_printf(
        "#include <cstdio>\n%s\nint main() { %s cudaDeviceSynchronize(); }", declarations, body);
    g_autoptr(Report) report = run_source(source);
    assert_clean(report);
    g_assert_false(report->built_by_nvcc);
    g_assert_cmpstr(report->output->str, ==, output);
}

bool skip_without_nvcc(void)
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    if (!nvcc)
        g_test_skip("there is no nvcc");
    return !nvcc;
}
