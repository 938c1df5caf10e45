// Old posts. No nvcc of today builds them, so NAME.out is worked out from the program's own arithmetic.
#include "runtime/host/compiler.h"
#include "tests/program/programs.h"

#define FOLDER "tests/program/legacy"

static char *contents(const char *name, const char *suffix)
{
    g_autofree char *path = g_strconcat(FOLDER "/", name, suffix, NULL);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void runs_on_both_routes(const void *name)
{
    g_autofree char *source = contents(name, ".cu");
    g_autofree char *expected = contents(name, ".out");
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    g_autofree char *unsplittable = g_strconcat(source, "void f() { [] __device__ () {}; }\n", NULL);
    for (int by_nvcc = false; by_nvcc <= (nvcc != NULL); by_nvcc++) {
        g_autoptr(Report) report = run_source(by_nvcc ? unsplittable : source);
        assert_finding(report, "legacy", 3, "stands in");
        if (report->exit_status != EXIT_CLEAN)
            assert_clean(report);
        g_assert_cmpstr(report->output->str, ==, expected);
        g_assert_cmpint(report->built_by_nvcc, ==, by_nvcc);
    }
}

__attribute__((constructor)) static void register_old_posts(void)
{
    test_register_files("/both/legacy", FOLDER, ".cu", runs_on_both_routes);
}

TEST(in_a_plan, "/both/legacy/old-warp-calls-run-in-a-plan-with-a-note")
{
    g_autoptr(Report) report =
        run_source("//@ buffer int y[32]\n//@ launch k<<<1, 32>>>(y)\n//@ expect y == (i ^ 1)\n"
                   "#include <cutil.h>\ntexture<int> unused;\n"
                   "__global__ void k(int *y) { y[threadIdx.x] = __shfl_xor(threadIdx.x, 1); }\n");
    assert_finding(report, "legacy", 6, "__shfl_xor_sync(0xffffffff");
    assert_finding(report, "legacy", 4, "vanished in release builds");
    g_assert_cmpint(report->exit_status, ==, EXIT_CLEAN);
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
}

TEST(tmain, "/legacy/visual-studios-tmain-is-main")
{
    g_autoptr(Report) report =
        run_source("#include <tchar.h>\n__global__ void k() {}\n"
                   "void _tmain(int argc, _TCHAR *argv[]) { printf(\"%d\", argc); return; }\n");
    assert_finding(report, "legacy", 3, "`_tmain`");
    g_assert_cmpstr(report->output->str, ==, "1");
}

TEST(own_names, "/legacy/the-users-own-header-and-definitions-win")
{
    write_beside("helper_cuda.h", "#define MINE 5\n", -1);
    g_autoptr(Report) report =
        run_source("#include \"helper_cuda.h\"\n#define __any(x) __any_sync(~0u, x)\n"
                   "template <class T> struct texture { T clockRate; };\ntexture<int> mine = {MINE};\n"
                   "#if CUDART_VERSION >= 13000\nint cudaThreadExit() { return 1; }\n#endif\n"
                   "__global__ void k() { __any(1); }\nint main() { printf(\"%d\", mine.clockRate); }\n");
    g_assert_cmpuint(report->findings->len, ==, 0);
    g_assert_cmpstr(report->output->str, ==, "5");
}
