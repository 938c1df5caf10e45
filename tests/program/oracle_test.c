// Each program in oracle/ must print what nvcc's build of it does. That is kept beside it as NAME.out, and
// on a GPU nvcc builds it again, so that the file is held to the real runtime too.
#include "runtime/host/compiler.h"
#include "tests/program/programs.h"

#define FOLDER "tests/program/oracle"

static char *output_under_nvcc(const char *path)
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    g_autofree char *binary = g_build_filename(g_get_tmp_dir(), "oracle", NULL);
    char *output = NULL;
    int status;
    g_assert_true(g_spawn_sync(NULL,
                               (char *[]){nvcc, "-arch=native", "--extended-lambda", "-w", (char *)path,
                                          "-lcuda", "-o", binary, NULL},
                               NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_assert_true(
        g_spawn_sync(NULL, (char *[]){binary, NULL}, NULL, 0, NULL, NULL, &output, NULL, NULL, NULL));
    return output;
}

static void prints_what_nvcc_does(const void *name)
{
    g_autofree char *path = g_strdup_printf(FOLDER "/%s.cu", (const char *)name);
    g_autofree char *recorded_path = g_strdup_printf(FOLDER "/%s.out", (const char *)name);
    g_autofree char *recorded = NULL;
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    g_assert_true(g_file_get_contents(recorded_path, &recorded, NULL, NULL));
    bool needs_nvcc = g_str_equal(name, "thrust_and_lambdas") || g_str_equal(name, "macro_kernels");
    g_autoptr(Report) report = run_program_file(path, ACTION_RUN);
    if (needs_nvcc && !nvcc) {
        g_assert_false(report->ran);
        g_assert_true(findings_have_error(report->findings));
        return;
    }
    // Those that are about statuses fail on purpose.
    if (!g_str_has_prefix(name, "status_") && !g_str_equal(name, "driver_api"))
        assert_clean(report);
    g_assert_cmpstr(report->output->str, ==, recorded);
    g_assert_cmpint(report->built_by_nvcc, ==, needs_nvcc);
    if (nvcc && g_str_equal(report->device.kind, "gpu")) {
        g_autofree char *real = output_under_nvcc(path);
        g_assert_cmpstr(real, ==, recorded);
    }
}

__attribute__((constructor)) static void register_oracles(void)
{
    test_register_files("/both/oracle", FOLDER, ".cu", prints_what_nvcc_does);
}

TEST(libraries, "/gpu/program/cublas-and-cufft-work-beside-ops")
{
    g_autoptr(Report) report = run_program_file("tests/program/gpu_only/libraries.cu", ACTION_RUN);
    assert_clean(report);
    assert_finding(report, "library", 17, "unseen");
    g_assert_cmpstr(report->output->str, ==, "64 64\n");
}
