// Nothing here holds a time to a limit: tests/bench/timing.py measures.
#include "tests/support/screen.h"
#include "tests/support/session.h"
#include "tests/support/shell.h"

static Report *bench(const char *source)
{
    return report_for((Request){.action = ACTION_RUN, .bench = true, .source = (char *)source});
}

static const Timing *timing_of(const Report *report, int line)
{
    EACH (Timing, timing, report->timings)
        if (timing->line == line)
            return timing;
    g_error("no timing for line %d in %s", line, report_to_json_text(report));
}

static void assert_no_error(const Report *report)
{
    if (report->exit_status)
        g_error("%s", report_to_json_text(report));
}

TEST(replays_leave_no_trace, "/both/bench/replays-change-neither-results-nor-output")
{
    // The assert fails in any replay that starts from other inputs than the launch had.
    g_autoptr(Report) report = bench("//@ buffer int y[1000] = i\n"
                                     "//@ pinned int h[3] = 7\n"
                                     "//@ repeat 40 as k\n"
                                     "//@ launch step<<<4, 250>>>(y, h, k)\n"
                                     "//@ end\n"
                                     "//@ expect y == i + 40\n"
                                     "//@ expect h == 47\n"
                                     "__device__ int calls;\n"
                                     "__global__ void step(int *y, int *h, int k) {\n"
                                     "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                     "  assert(y[i]++ == i + k);\n"
                                     "  if (i < 3) h[i]++;\n"
                                     "  if (i == 0) assert(calls++ == k);\n"
                                     "  if (i == 0 && k < 2) printf(\"step %d\\n\", k);\n"
                                     "}\n");
    assert_no_error(report);
    g_assert_cmpstr(report->output->str, ==, "step 0\nstep 1\n");
    g_assert_cmpuint(report->launches->len, ==, 40);
    const Timing *timing = timing_of(report, 4);
    g_assert_cmpint(timing->repeats, ==, 40);
    g_assert_cmpint(timing->replayed, ==, g_str_equal(test_device(), "cpu") ? 0 : 32);
    g_assert_cmpint(timing->cold.samples, ==, 0);
}

TEST(samples, "/gpu/bench/a-launch-has-warm-and-cold-samples-and-a-ceiling")
{
    g_autoptr(Report) report =
        bench("//@ buffer float y[1 << 20] = 1\n"
              "//@ launch twice<<<4096, 256>>>(y)\n"
              "//@ expect y == 2\n"
              "__global__ void twice(float *y) { y[blockIdx.x * 256 + threadIdx.x] *= 2; }\n");
    assert_no_error(report);
    const Timing *timing = timing_of(report, 2);
    g_assert_cmpint(timing->warm.samples, >, 0);
    g_assert_cmpint(timing->cold.samples, >, 0);
    g_assert_true(0 < timing->warm.low_ms && timing->warm.low_ms <= timing->warm.ms &&
                  timing->warm.ms <= timing->warm.high_ms);
    double binned = 0;
    for (guint i = 0; i < timing->warm.histogram->len; i++)
        binned += g_array_index(timing->warm.histogram, double, i);
    g_assert_cmpfloat(binned, ==, timing->warm.samples);
    g_assert_cmpfloat(report->ceiling.gb_per_s, >, 0);
    g_assert_cmpfloat(report->ceiling.gflop_per_s, >, 0);
}

TEST(faults, "/both/bench/a-fault-ends-it-with-the-usual-finding")
{
    g_autoptr(Report) report =
        bench("//@ launch fail<<<1, 1>>>(3)\n"
              "__global__ void fail(int n) { printf(\"before\\n\"); assert(n == 2); }\n");
    assert_finding(report, "assert", 2, "n == 2");
    g_assert_cmpstr(report->output->str, ==, "before\n");
}

TEST(spans, "/gpu/bench/a-span-is-replayed-whole-across-streams-and-waits")
{
    g_autoptr(Report) report = bench("//@ pageable int h[4096] = i\n"
                                     "//@ buffer int d[4096]\n"
                                     "//@ stream a nonblocking\n"
                                     "//@ stream b nonblocking\n"
                                     "//@ record start on a\n"
                                     "//@ copy d, h on a\n"
                                     "//@ record copied on a\n"
                                     "//@ wait copied on b\n"
                                     "//@ repeat 1500 as k\n"
                                     "//@ launch add<<<16, 256, 0, b>>>(d, k)\n"
                                     "//@ end\n"
                                     "//@ sync b\n"
                                     "//@ copy h, d\n"
                                     "//@ record stop on b\n"
                                     "//@ elapsed start, stop\n"
                                     "//@ expect h == i + 1500\n"
                                     "__global__ void add(int *d, int k) {\n"
                                     "  int i = blockIdx.x * 256 + threadIdx.x;\n"
                                     "  assert(d[i]++ == i + k);\n"
                                     "}\n");
    assert_no_error(report);
    const Timing *span = timing_of(report, 15);
    g_assert_true(span->is_span && span->replayed == 1);
    g_assert_cmpfloat(ITEM(Elapsed, report->elapsed, 0)->ms, ==, span->warm.ms);
    g_assert_true(timing_counts(report->timings, span));
    g_assert_false(timing_counts(report->timings, timing_of(report, 10)));
}

TEST(programs, "/both/bench/a-program-prints-once-and-keeps-its-results")
{
    g_autoptr(Report) report = bench("#include <cstdio>\n"
                                     "__global__ void add(int **table) { ++*table[0]; }\n"
                                     "int main() {\n"
                                     "  int *count, **table, seen = 0;\n"
                                     "  cudaMallocManaged(&count, 4); cudaMalloc(&table, 8);\n"
                                     "  *count = 0; cudaMemcpy(table, &count, 8, cudaMemcpyHostToDevice);\n"
                                     "  cudaEvent_t a, b; cudaEventCreate(&a); cudaEventCreate(&b);\n"
                                     "  for (int round = 0; round < 3; round++) {\n"
                                     "    cudaEventRecord(a);\n"
                                     "    add<<<1, 1>>>(table);\n"
                                     "    cudaMemcpy(&seen, count, 4, cudaMemcpyDefault);\n"
                                     "    cudaEventRecord(b); cudaEventSynchronize(b);\n"
                                     "    float ms; cudaEventElapsedTime(&ms, a, b);\n"
                                     "    printf(\"%d %d\\n\", seen, *count);\n"
                                     "  }\n"
                                     "}\n");
    assert_no_error(report);
    g_assert_cmpstr(report->output->str, ==, "1 1\n2 2\n3 3\n");
    g_assert_cmpint(timing_of(report, 10)->repeats, ==, 3);
    if (!g_str_equal(test_device(), "cpu"))
        g_assert_cmpint(timing_of(report, 13)->replayed, ==, 3);
}

TEST(waiting_kernels, "/gpu/bench/a-kernel-that-waits-for-the-host-is-not-waited-for")
{
    g_autoptr(Report) report =
        bench("__global__ void wait(volatile int *flag) {\n"
              "  for (long long began = clock64(); !*flag;) assert(clock64() - began < 2e10);\n"
              "}\n"
              "int main() {\n"
              "  int *flag; cudaMallocHost(&flag, 4); *flag = 0;\n"
              "  wait<<<1, 1>>>(flag);\n"
              "  *flag = 1;\n"
              "  return cudaDeviceSynchronize();\n"
              "}\n");
    assert_no_error(report);
    assert_finding(report, "timing", 6, "not replayed");
    g_assert_cmpint(timing_of(report, 6)->replayed, ==, 0);
}

TEST(heap, "/gpu/bench/kernels-that-use-the-heap-are-not-replayed")
{
    g_autoptr(Report) report = bench("//@ launch leak<<<1, 1>>>()\n"
                                     "__device__ void *kept;\n"
                                     "__global__ void leak() { kept = malloc(1 << 20); assert(kept); }\n");
    assert_no_error(report);
    assert_finding(report, "timing", 0, "heap");
    g_assert_cmpfloat(timing_of(report, 1)->warm.ms, >, 0);
}

TEST(blocking_launches, "/gpu/bench/a-hold-lapses-when-launches-block")
{
    assert_prints("export CUDA_LAUNCH_BLOCKING=1; warpbox run saxpy", 0, "as expected");
    assert_prints("export CUDA_LAUNCH_BLOCKING=1; warpbox bench saxpy", 0, "cannot be held back");
}

TEST(trace, "/both/batch/a-trace-has-a-track-for-each-stream")
{
    test_write("two.cu", "//@ buffer int y[8]\n//@ stream side\n//@ memset y, 0\n//@ launch k<<<1, 1, 0, "
                         "side>>>()\n__global__ void k() {}\n");
    g_autofree char *text = shell("warpbox run two.cu --trace t.json >/dev/null && cat t.json", 0);
    json_auto_t *trace = json_loads(text, 0, NULL);
    const char *phase, *name, *track_name;
    int track, named_track, line;
    g_assert_cmpint(json_unpack(trace, "{s[{}{}{}{sis{ss}}{sssssis{si}}!]}", "traceEvents", "tid",
                                &named_track, "args", "name", &track_name, "ph", &phase, "name", &name, "tid",
                                &track, "args", "line", &line),
                    ==, 0);
    g_assert_true(g_str_equal(phase, "X") && g_str_equal(name, "k") && g_str_equal(track_name, "side"));
    g_assert_true(line == 4 && track == named_track);
    assert_prints("warpbox run two.cu --trace nowhere/t.json 2>&1", 2, "cannot write the trace");
}
