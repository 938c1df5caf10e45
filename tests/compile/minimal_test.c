#include "runtime/compile/minimal.h"
#include "tests/support/session.h"

static bool suffices(const char *source)
{
    g_autoptr(CompileJob) job = compile_job_new();
    job->source = g_strdup(source);
    job->options = g_new0(char *, 1);
    return minimal_suffices(job);
}

TEST(minimal, "/compile/the-short-way-is-taken-only-where-nothing-is-missed")
{
    g_assert_true(suffices("#include <stdio.h>\n//@ launch k<<<1, 1>>>() cudaMalloc\n"
                           "__global__ void k(int text) { printf(\"cuda\"); }"));
    static const char *const needy[] = {
        "__global__ void k(cudaTextureObject_t t) {}",
        "__global__ void k(float *x, unsigned long long t) { *x = tex1Dfetch<float>(t, 0); }",
        "#define OF(x) cu##x\n__global__ void k(OF(daError_t) *e) {}",
        "#define NAME <cuda_fp16.h>\n#include NAME\n__global__ void k(__half *x) {}",
        "#include <cooperative_groups.h>\n__global__ void k() {}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needy); i++) {
        g_assert_false(suffices(needy[i]));
        g_autoptr(Report) report = compile_source(needy[i]);
        assert_clean(report);
    }
}
