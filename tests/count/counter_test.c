#include "tests/support/session.h"

static Report *count(const char *source)
{
    Report *report = report_for((Request){ACTION_CHECK, .source = (char *)source, .device = "cpu"});
    assert_clean(report);
    g_assert_cmpstr(report->counted.state, ==, COVERAGE_COMPLETE);
    return report;
}

static const LaunchCounts *first_launch(const Report *report)
{
    return ITEM(LaunchCounts, report->counters, 0);
}

static const LineCounts *line_of(const Report *report, int line)
{
    const LineCounts *counts = line_counts_find(first_launch(report), line);
    g_assert_nonnull(counts);
    return counts;
}

#define assert_traffic(report, line, kind, ...)                                          \
    G_STMT_START                                                                         \
    {                                                                                    \
        Traffic got = line_of(report, line)->counts.traffic[kind], want = {__VA_ARGS__}; \
        g_assert_cmpint(got.requests, ==, want.requests);                                \
        g_assert_cmpint(got.bytes, ==, want.bytes);                                      \
        g_assert_cmpint(got.transactions, ==, want.transactions);                        \
        g_assert_cmpint(got.fewest, ==, want.fewest);                                    \
    }                                                                                    \
    G_STMT_END

TEST(saxpy, "/count/repeats-add-up-and-fills-and-expects-are-left-out")
{
    g_autoptr(Report) report = count("//@ buffer float x[1000] = i\n"
                                     "//@ buffer float y[1000] = 0\n"
                                     "//@ repeat 3\n"
                                     "//@ launch saxpy<<<4, 256>>>(2, x, y)\n"
                                     "//@ end\n"
                                     "//@ expect y == 6.0f * i\n"
                                     "__global__ void saxpy(float a, const float *x, float *y) {\n"
                                     "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                     "    if (i < 1000)\n"
                                     "        y[i] = a * x[i] + y[i];\n"
                                     "}\n");
    g_assert_cmpuint(report->counters->len, ==, 1);
    const LaunchCounts *launch = first_launch(report);
    g_assert_cmpint(launch->line, ==, 4);
    g_assert_cmpint(launch->launches, ==, 3);
    g_assert_cmpint(launch->counted_blocks, ==, 12);
    g_assert_cmpint(launch->total.flops, ==, 6000);
    g_assert_cmpint(counts_global(&launch->total).bytes, ==, 36000);
    g_assert_cmpint(line_of(report, 9)->counts.branches, ==, 96);
    g_assert_cmpint(line_of(report, 9)->counts.divergent_branches, ==, 3);
    g_assert_cmpint(line_of(report, 10)->executions, ==, 96);
    assert_traffic(report, 10, GLOBAL_STORES, 96, 12000, 375, 375);
    g_autofree char *json = report_to_json_text(report);
    assert_contains(json, "\"global_loads\": {\"requests\": 192, \"bytes\": 24000, \"transactions\": 750");
}

TEST(divergence, "/count/each-side-of-a-branch-has-its-own-lanes-and-turns")
{
    g_autoptr(Report) report = count("//@ buffer int x[64] = 1\n"
                                     "//@ launch k<<<1, 64>>>(x, 10)\n"
                                     "__global__ void k(volatile int *x, int n) {\n"
                                     "    if (threadIdx.x % 4 == 0)\n"
                                     "#pragma unroll 1\n"
                                     "        for (int i = 0; i < n; i++)\n"
                                     "            x[threadIdx.x] = i;\n"
                                     "    else\n"
                                     "        x[threadIdx.x] += 7;\n"
                                     "}\n");
    const LineCounts *loop = line_of(report, 7), *other = line_of(report, 9);
    g_assert_cmpint(loop->executions, ==, 20);
    g_assert_cmpint(loop->counts.thread_instructions, ==, loop->counts.instructions * 8);
    g_assert_cmpint(other->executions, ==, 2);
    g_assert_cmpint(other->counts.thread_instructions, ==, other->counts.instructions * 24);
    g_assert_cmpint(first_launch(report)->total.divergent_branches, ==, 2);
    assert_traffic(report, 7, GLOBAL_STORES, 20, 640, 80, 20);
}

TEST(flops, "/count/floating-point-operations-of-each-kind")
{
    g_autoptr(Report) report = count(
        "//@ buffer double d[32] = 1\n"
        "//@ buffer float f[256] = 1\n"
        "//@ buffer __half h[256] = 1\n"
        "//@ launch k<<<1, 32>>>(d, f, h, 3)\n"
        "#include <mma.h>\n"
        "using namespace nvcuda::wmma;\n"
        "__global__ void k(double *d, float *f, __half *h, float a) {\n"
        "    int t = threadIdx.x;\n"
        "    d[t] = d[t] / 3 - 1;\n"
        "    f[t] = fmaxf(-f[t], a) > 2 ? t * 3 + 1 : 0;\n"
        "    asm volatile(\"{.reg .f32 p; mul.f32 p, %0, %0; add.f32 %0, p, %0;}\" : \"+f\"(a));\n"
        "    ((__half2 *)h)[t] = __hfma2(((__half2 *)h)[t], __float2half2_rn(a), __float2half2_rn(a));\n"
        "    __syncwarp();\n"
        "    fragment<matrix_a, 16, 16, 16, __half, row_major> left;\n"
        "    fragment<matrix_b, 16, 16, 16, __half, row_major> right;\n"
        "    fragment<accumulator, 16, 16, 16, float> sum;\n"
        "    fill_fragment(sum, 0), load_matrix_sync(left, h, 16), load_matrix_sync(right, h, 16);\n"
        "    mma_sync(sum, left, right, sum);\n"
        "    store_matrix_sync(f, sum, 16, mem_row_major);\n"
        "}\n");
    g_assert_cmpint(line_of(report, 9)->counts.flops, ==, 64);
    g_assert_cmpint(line_of(report, 10)->counts.flops, ==, 0);
    g_assert_cmpint(line_of(report, 11)->counts.flops, ==, 64);
    g_assert_cmpint(line_of(report, 12)->counts.flops, ==, 128);
    g_assert_cmpint(line_of(report, 18)->counts.flops, ==, 8192);
    assert_traffic(report, 17, GLOBAL_LOADS, .bytes = 1024);
    assert_traffic(report, 19, GLOBAL_STORES, .bytes = 1024);
}

TEST(spaces, "/count/memory-is-told-by-where-an-access-lands")
{
    g_autoptr(Report) report =
        count("//@ buffer int x[64] = 1\n"
              "//@ buffer int y[64] = 2\n"
              "//@ buffer float sum[1] = 0\n"
              "//@ launch k<<<1, 32>>>(x, y, sum)\n"
              "__constant__ int table[4] = {1, 2, 3, 4};\n"
              "__device__ __noinline__ int fetch(const int *p) { return p[blockIdx.x]; }\n"
              "__global__ void k(int *x, int *y, float *sum) {\n"
              "    __shared__ int s[64];\n"
              "    int t = threadIdx.x;\n"
              "    s[2 * t] = table[t % 4];\n"
              "    int v = fetch(t < 16 ? &s[2 * t] : t < 24 ? &x[t] : &y[t]);\n"
              "    atomicAdd(sum, (float)v);\n"
              "}\n");
    assert_traffic(report, 10, CONSTANT_LOADS, 1, 128, 4, 1);
    assert_traffic(report, 10, SHARED_STORES, 1, 128, 2, 1);
    assert_traffic(report, 6, SHARED_LOADS, 1, 64, 1, 1);
    assert_traffic(report, 6, GLOBAL_LOADS, 1, 64, 2, 2);
    assert_traffic(report, 12, GLOBAL_ATOMICS, 1, 128, 32, 1);
    const Traffic *total = first_launch(report)->total.traffic;
    g_assert_cmpint(total[LOCAL_LOADS].bytes + total[LOCAL_STORES].bytes, ==, 0); // arguments are no traffic
}

TEST(moving_pattern, "/count/a-pattern-that-moves-off-its-sector-costs-more")
{
    g_autoptr(Report) report = count("//@ buffer float x[64] = 1\n"
                                     "//@ buffer float y[256]\n"
                                     "//@ launch k<<<1, 256>>>(x, y)\n"
                                     "__global__ void k(const float *x, float *y) {\n"
                                     "    y[threadIdx.x] = x[threadIdx.x % 32 + threadIdx.x / 32 * 4];\n"
                                     "}\n");
    assert_traffic(report, 5, GLOBAL_LOADS, 8, 1024, 36, 32);
}

TEST(program, "/count/a-whole-program-prints-once-and-is-counted")
{
    g_autoptr(Report) report = count("#include <cstdio>\n"
                                     "__global__ void k(int *x) { x[threadIdx.x * 2] = 1; }\n"
                                     "int main() {\n"
                                     "    int *x;\n"
                                     "    cudaMalloc(&x, 256);\n"
                                     "    for (int i = 0; i < 2; i++) k<<<1, 32>>>(x);\n"
                                     "    cudaFree(x);\n"
                                     "    puts(\"done\");\n"
                                     "}\n");
    g_assert_cmpstr(report->output->str, ==, "done\n");
    g_assert_cmpint(first_launch(report)->line, ==, 6);
    assert_traffic(report, 2, GLOBAL_STORES, 2, 256, 16, 8);
}

TEST(endless, "/count/a-launch-that-is-cut-short-says-so")
{
    g_autoptr(Report) report = report_for((Request){ACTION_CHECK, .device = "cpu", .timeout = 2,
                                                    .source = "//@ buffer int x[1] = 0\n"
                                                              "//@ launch k<<<1000, 32>>>(x)\n"
                                                              "//@ launch k<<<1, 32>>>(x)\n"
                                                              "__global__ void k(volatile int *x) {\n"
                                                              "    while (blockIdx.x && !*x);\n"
                                                              "}\n"});
    g_assert_cmpstr(report->counted.reason, ==, "time ran out in k");
    g_assert_cmpint(first_launch(report)->blocks, ==, 1000);
    g_assert_cmpint(first_launch(report)->counted_blocks, ==, 1);
    g_assert_false(first_launch(report)->follows_a_cut);
    g_assert_cmpint(ITEM(LaunchCounts, report->counters, 1)->counted_blocks, ==, 1);
    g_assert_true(ITEM(LaunchCounts, report->counters, 1)->follows_a_cut);
}

static const WarpTrace *follow(Session *session, int64_t block, int warp)
{
    static int64_t serial;
    const Report *report = session_wait(session, STAGE_DONE);
    client_ask_trace(session_client(session), (WarpChoice){++serial, block, warp});
    const Tracing *tracing = NULL;
    while (!tracing || tracing->choice.serial != serial) {
        g_main_context_iteration(NULL, TRUE);
        tracing = report->tracings->len ? report->tracings->pdata[report->tracings->len - 1] : NULL;
    }
    g_assert_cmpuint(report->counters->len, ==, 1);
    return ITEM(WarpTrace, tracing->traces, 0);
}

static const WarpStep *visit_to(const WarpTrace *trace, int line, int64_t visit)
{
    EACH (WarpStep, step, trace->steps)
        if (step->line == line && step->visit == visit)
            return step;
    g_error("no visit %d to line %d", (int)visit, line);
}

TEST(trace, "/both/count/any-warp-can-be-followed-after-a-run")
{
    g_autoptr(Session) session = session_new();
    session_submit(session, (Request){ACTION_LIVE, .checks_after = true,
                                      .source = "//@ buffer double x[120] = i\n"
                                                "//@ launch k<<<3, 40>>>(x)\n"
                                                "__device__ int seen[120];\n"
                                                "__global__ void k(double *x) {\n"
                                                "    __shared__ float s[40];\n"
                                                "    int t = threadIdx.x, i = blockIdx.x * 40 + t;\n"
                                                "    s[t] = x[i];\n"
                                                "    __syncthreads();\n"
                                                "    if (t % 2)\n"
                                                "        seen[i] = s[39 - t];\n"
                                                "}\n"});
    const WarpTrace *trace = follow(session, 1, 0);
    g_assert_true(trace->is_whole);
    const WarpAccess *load = ITEM(WarpAccess, visit_to(trace, 7, 1)->accesses, 0);
    g_assert_cmpstr(load->array, ==, "x");
    g_assert_cmpint(load->element_bytes, ==, 8);
    g_assert_cmpfloat(g_array_index(load->addresses, double, 3) - (double)load->start, ==, 43 * 8);
    g_assert_true(visit_to(trace, 8, 1)->waits);
    g_assert_cmpint(__builtin_popcountll(visit_to(trace, 9, 1)->parted), ==, 16);
    g_assert_cmpint(visit_to(trace, 10, 1)->lanes, ==, 0xaaaaaaaa);
    g_assert_cmpstr(ITEM(WarpAccess, visit_to(trace, 10, 1)->accesses, 0)->array, ==, "s");
    g_assert_cmpstr(ITEM(WarpAccess, visit_to(trace, 10, 1)->accesses, 1)->array, ==, "seen");

    trace = follow(session, 99, 99);
    g_assert_cmpint(trace->block_index, ==, 2);
    g_assert_cmpint(trace->warp, ==, 1);
    g_assert_cmpint(visit_to(trace, 7, 1)->lanes, ==, 0xff);
}

TEST(long_trace, "/count/a-long-trace-is-bounded-and-still-has-its-last-lines")
{
    g_autoptr(Session) session = session_new();
    session_submit(session, (Request){ACTION_CHECK, .source = "//@ buffer int x[64] = 1\n"
                                                              "//@ launch k<<<1, 32>>>(x, 20000)\n"
                                                              "__global__ void k(volatile int *x, int n) {\n"
                                                              "#pragma unroll 1\n"
                                                              "    for (int i = 0; i < n; i++)\n"
                                                              "        x[threadIdx.x] = i;\n"
                                                              "    x[32 + threadIdx.x] = 0;\n"
                                                              "}\n"});
    const WarpTrace *trace = follow(session, 0, 0);
    g_assert_cmpint(trace->step_count, >, 40000);
    g_assert_cmpuint(trace->steps->len, <=, TRACE_WHOLE_STEPS + 2 * TRACE_VISITS_KEPT);
    g_assert_cmpint(visit_to(trace, 7, 1)->number, >, 40000);
}
