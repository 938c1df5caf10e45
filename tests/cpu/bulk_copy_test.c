// From sm_90 on, cuda::memcpy_async of 16-byte elements is one bulk copy, whose barrier counts bytes.
#include "runtime/compile/nvrtc.h"
#include "tests/support/session.h"

static char *bulk_source(void)
{
    char *source = NULL;
    g_assert_true(g_file_get_contents("tests/cpu/kernels/bulk.cu", &source, NULL, NULL));
    return source;
}

TEST(bulk_runs, "/both/bulk-copies/give-the-right-values")
{
    g_autofree char *source = bulk_source();
    g_autoptr(Report) report = run_source(source);
    assert_clean(report);
    g_assert_cmpuint(report->expects->len, ==, 2);
}

TEST(bulk_checks, "/check/bulk-copies-are-ordered-by-their-barrier-and-counted-in-bytes")
{
    g_autofree char *source = bulk_source();
    g_autoptr(Report) report = report_for((Request){ACTION_CHECK, .source = source});
    assert_clean(report);
    const Traffic *loads = &ITEM(LaunchCounts, report->counters, 0)->total.traffic[GLOBAL_LOADS];
    g_assert_cmpint(loads->bytes, ==, 16384);
    // Before CUDA 12.4, libcu++ has each thread copy its own part.
    bool is_bulk = nvrtc_version(NULL) >= 1204;
    if (is_bulk)
        g_assert_cmpint(loads->requests, ==, 0);
    g_autoptr(Report) early =
        report_for((Request){ACTION_CHECK, .source = source, .defines = (char *[]){"NO_WAIT", NULL}});
    assert_finding(early, "race", is_bulk ? 28 : 22, "tile[");
}
