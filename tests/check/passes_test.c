// The check beside the runs: in the background, on its key, and when time runs out.
#include "tests/support/screen.h"
#include "tests/support/session.h"

#define LUCKY                                                                                 \
    "//@ buffer int y[32]\n//@ launch k<<<1, 32>>>(y)\n//@ expect y == (i ^ 1)\n"             \
    "__global__ void k(int *y) {\n  __shared__ int s[32];\n  s[threadIdx.x] = threadIdx.x;\n" \
    "  y[threadIdx.x] = s[threadIdx.x ^ 1];\n}\n"

static const Report *run_and_check(Session *session, const char *source, double timeout)
{
    session_submit(
        session, (Request){ACTION_LIVE, .source = (char *)source, .timeout = timeout, .checks_after = true});
    const Report *report = session_wait(session, STAGE_DONE);
    while (coverage_is(&report->check, COVERAGE_PENDING))
        g_main_context_iteration(NULL, TRUE);
    return report;
}

static int count_of(const Report *report, const char *kind, int line)
{
    int count = 0;
    EACH (Finding, finding, report->findings)
        count += g_str_equal(finding->kind, kind) && finding->line == line;
    return count;
}

TEST(lucky, "/both/check/a-run-that-was-right-by-luck-is-marked")
{
    g_autoptr(Session) session = session_new();
    const Report *report = run_and_check(session, LUCKY, 0);
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    g_assert_cmpuint(report->expects->len, ==, 1);
    g_assert_cmpuint(report->launches->len, ==, 1);
    assert_finding(report, "race", 7, "__syncwarp()");
    g_assert_cmpstr(report->check.state, ==, COVERAGE_COMPLETE);
    g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
}

TEST(fault, "/both/check/a-fault-gets-its-line-once")
{
    g_autoptr(Session) session = session_new();
    const Report *report =
        run_and_check(session,
                      "//@ buffer int y[32]\n//@ launch k<<<1, 32>>>(y)\n"
                      "__global__ void k(int *y) {\n  y[threadIdx.x * (1ll << 32)] = 1;\n}\n",
                      0);
    g_assert_cmpint(count_of(report, "out-of-bounds", 4), ==, 1);
    g_assert_cmpstr(report->check.state, ==, COVERAGE_PARTIAL);
}

TEST(trap, "/both/check/a-trap-gets-its-line")
{
    g_autoptr(Session) session = session_new();
    const Report *report = run_and_check(
        session,
        "//@ launch k<<<1, 32>>>()\n__global__ void k() {\n  if (threadIdx.x == 7)\n    __trap();\n}\n", 0);
    g_assert_cmpint(count_of(report, "fault", 4), ==, 1);
}

TEST(between_runs, "/both/check/leaves-the-runs-their-device")
{
    g_autoptr(Session) session = session_new();
    for (int round = 0; round < 2; round++) {
        g_assert_cmpstr(session_run(session, LUCKY)->device.kind, ==,
                        g_str_equal(test_device(), "cpu") ? "cpu" : "gpu");
        // The first is overtaken.
        session_submit(session, (Request){ACTION_CHECK, .source = LUCKY, .timeout = 5});
        session_wait(session, STAGE_COMPILED);
        session_submit(session, (Request){ACTION_CHECK, .source = LUCKY});
        const Report *report = session_wait(session, STAGE_DONE);
        g_assert_cmpstr(report->device.kind, ==, "cpu");
        assert_finding(report, "race", 7, "s[1]");
    }
    assert_clean(session_run(session, LUCKY));
}

TEST(out_of_time, "/check/a-grid-too-long-is-partial-but-its-last-block-is-seen")
{
    g_autoptr(Report) report = report_for((Request){
        ACTION_CHECK, .timeout = 2,
        .source = "//@ buffer int y[2000000]\n//@ launch k<<<2000001, 32>>>(y)\n__global__ void k(int *y) {\n"
                  "  int sum = 0;\n  for (int i = 0; i < 1000; i++) sum += i;\n  if (threadIdx.x == 0) "
                  "y[blockIdx.x] = sum;\n}\n"});
    assert_finding(report, "out-of-bounds", 6, "y[2000000]");
    assert_finding(report, "timeout", 2, "of its 2,000,001 blocks");
    g_assert_cmpstr(report->check.state, ==, COVERAGE_PARTIAL);
}

TEST(endless, "/check/a-wait-that-never-ends-is-told-with-what-was-found")
{
    g_autoptr(Report) report = report_for((Request){
        ACTION_CHECK, .timeout = 2,
        .source = "//@ buffer int y[2] = 0\n//@ launch k<<<1, 32>>>(y)\n__global__ void k(int *y) {\n"
                  "  y[1] = threadIdx.x;\n  while (!atomicAdd(y, 0)) {}\n}\n"});
    assert_finding(report, "race", 4, "y[1]");
    assert_finding(report, "timeout", 2, "never ends");
}

TEST(long_and_right, "/check/work-that-is-only-long-is-told-from-a-loop")
{
#define COUNTS "__global__ void k(int *y) { for (int i = 0; i < 100; i++) atomicAdd(y, 1); }\n"
    static const char *const sources[] = {
        "//@ buffer int y[1] = 0\n//@ launch k<<<2000000000, 32>>>(y)\n" COUNTS,
        COUNTS "int main() { int *y; cudaMalloc(&y, 4); cudaMemset(y, 0, 4); for (;;) k<<<4, 32>>>(y); }\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(Report) report =
            report_for((Request){ACTION_CHECK, .timeout = 2, .source = (char *)sources[i]});
        assert_finding(report, "timeout", 2, "To check the rest");
        g_assert_cmpstr(report->check.state, ==, COVERAGE_PARTIAL);
        g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
    }
}

// Were these reads taken for waits, all blocks would be begun and none ended.
TEST(volatile_reads, "/check/blocks-that-read-volatile-memory-end-one-by-one")
{
    g_autoptr(Report) report = report_for((Request){
        ACTION_CHECK, .timeout = 2,
        .source =
            "//@ buffer int y[1000] = 0\n//@ launch k<<<2000000000, 32>>>(y)\n"
            "__global__ void k(volatile int *y) {\n  __shared__ volatile int s[32];\n  s[threadIdx.x] = 0;\n"
            "  for (int i = 0; i < 20000; i++) s[threadIdx.x] += i < 1000 ? y[i] : 1;\n}\n"});
    g_assert_cmpint(report->check.blocks, >, 0);
}

TEST(program_fault, "/gpu/check/a-programs-fault-points-to-the-key")
{
    g_autoptr(Report) report =
        run_source("__global__ void k(int *y) { *y = 1; }\nint main() {\n  k<<<1, 1>>>(0);\n"
                   "  cudaDeviceSynchronize();\n}\n");
    assert_finding(report, "out-of-bounds", 3, "^K");
}

TEST(after_a_timeout, "/gpu/check/follows-a-run-that-reached-its-limit")
{
    g_autoptr(Session) session = session_new();
    const Report *report = run_and_check(
        session,
        "//@ buffer int y[1]\n//@ launch k<<<1, 2>>>(y)\n__global__ void k(int *y) {\n"
        "  *y = threadIdx.x;\n  for (long long start = clock64(); clock64() - start < 4000000000;) {}\n}\n",
        1);
    assert_finding(report, "timeout", 2, "limit");
    assert_finding(report, "race", 4, "writes y");
}

TEST(on_the_screen, "/both/check/shows-on-the-screen-by-itself-and-on-its-key")
{
    test_write("k.cu", LUCKY);
    g_autoptr(Screen) screen = screen_start("k.cu");
    screen_wait_for(screen, "line 7: thread 0");
    screen_keys(screen, "Down Down Down Down Down End");
    screen_type(screen, " __syncwarp();");
    screen_wait_for(screen, "✓ Checked 1 launch");
    screen_keys(screen, "C-k");
    screen_wait_for(screen, "A check is not timed.");
    screen_wait_for(screen, "✓ Checked 1 launch");
}
