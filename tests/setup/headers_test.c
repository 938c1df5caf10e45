// The headers of runtime/compile/include/. WARPBOX_TOOLKIT tries them under another NVRTC.
#include "runtime/compile/nvrtc.h"
#include "tests/support/test.h"

#define C_HEADERS                                                                                     \
    "stdio.h stdlib.h math.h stdint.h stddef.h float.h limits.h assert.h string.h time.h inttypes.h " \
    "stdbool.h "
#define CPP_HEADERS                                                                                 \
    "cstdio cstdlib cmath cstdint cstddef cfloat climits cassert cstring ctime cinttypes cstdbool " \
    "iostream limits type_traits utility algorithm cuda.h cuda_runtime.h device_launch_parameters.h "
#define TOOLKIT_HEADERS                                                                                     \
    "cuda_fp16.h cuda_bf16.h cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h "   \
    "cooperative_groups/memcpy_async.h mma.h curand_kernel.h cuComplex.h math_constants.h cuda_pipeline.h " \
    "cub/block/block_reduce.cuh cub/cub.cuh cuda/atomic cuda/std/limits cuda/std/cmath cuda/std/cfloat "

static CompileResult *compile(const char *headers, const char *code)
{
    g_autoptr(GString) source = g_string_new("#include <warpbox_builtins.h>\n");
    g_auto(GStrv) names = g_strsplit(headers, " ", -1);
    for (GStrv name = names; *name; name++)
        if (**name)
            g_string_append_printf(source, "#include <%s>\n", *name);
    g_autoptr(CompileJob) job = compile_job_new();
    job->name = g_strdup("test.cu");
    job->source = g_strconcat(source->str, code, NULL);
    // 1444: CUB 2.8 uses what it has itself deprecated.
    job->options = g_strsplit("--gpu-architecture=compute_80 --diag-suppress=1444", " ", -1);
    g_autoptr(GError) error = NULL;
    CompileResult *result = nvrtc_compile(job, &error);
    g_assert_no_error(error);
    return result;
}

static void assert_clean(const char *headers, const char *code)
{
    g_autoptr(CompileResult) result = compile(headers, code);
    g_assert_cmpstr(result->log, ==, "");
    g_assert_true(result->succeeded);
}

static char *kernel_file(const char *name)
{
    g_autofree char *path = g_build_filename("tests/setup/kernels", name, NULL);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

TEST(builtins, "/headers/what-nvcc-gives-needs-no-include")
{
    g_autofree char *code = kernel_file("builtins.cu");
    assert_clean("", code);
}

TEST(alone, "/headers/each-stands-alone")
{
    g_auto(GStrv) names = g_strsplit(C_HEADERS CPP_HEADERS, " ", -1);
    for (GStrv name = names; *name; name++)
        assert_clean(*name, "");
}

TEST(standard, "/headers/standard-names-have-their-values")
{
    g_autofree char *code = kernel_file("standard.cu");
    assert_clean(CPP_HEADERS, code);
}

TEST(with_toolkit, "/headers/go-before-or-after-the-toolkits")
{
    g_autofree char *toolkit = kernel_file("toolkit.cu");
    g_autofree char *standard = kernel_file("standard.cu");
    g_autofree char *both = g_strconcat(toolkit, standard, NULL);
    assert_clean(TOOLKIT_HEADERS, toolkit);
    assert_clean(C_HEADERS CPP_HEADERS TOOLKIT_HEADERS, both);
    assert_clean(TOOLKIT_HEADERS CPP_HEADERS C_HEADERS, both);
}

TEST(ndebug, "/headers/assert-honours-ndebug")
{
    static const char kernel[] = "#include <assert.h>\n__global__ void k(int n) { assert(n > 0); }\n";
    g_autofree char *without = g_strconcat("#define NDEBUG\n", kernel, NULL);
    g_autoptr(CompileResult) checked = compile("", kernel);
    g_autoptr(CompileResult) unchecked = compile("assert.h", without);
    assert_contains(g_bytes_get_data(checked->ptx, NULL), "__assertfail");
    g_assert_true(unchecked->succeeded);
    g_assert_null(strstr(g_bytes_get_data(unchecked->ptx, NULL), "__assertfail"));
}

TEST(own_macros, "/headers/a-users-redefinition-still-warns")
{
    if (nvrtc_version(NULL) < 1208) {
        g_test_skip("older libcu++ needs this warning off");
        return;
    }
    g_autoptr(CompileResult) result =
        compile("cstdint cfloat cuda/std/cstdint", "#define N 1\n#define N 2\n");
    assert_contains(result->log, "redefinition of macro \"N\"");
}
