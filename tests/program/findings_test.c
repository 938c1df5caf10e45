#include "tests/program/programs.h"

#define KERNEL "__global__ void k(float *x) { x[threadIdx.x] = threadIdx.x; }\n"
// The program's own lines begin at 4.
#define PROGRAM(lines) \
    KERNEL "int main() {\n  float host[8] = {}, *d; cudaMalloc(&d, sizeof host);\n" lines "\n}\n"

TEST(mistakes, "/both/program/each-mistake-is-named-checked-or-not")
{
    static const struct {
        const char *source, *kind;
        int line;
        const char *message;
    } cases[] = {
        {PROGRAM("k<<<1, 8>>>(host); cudaDeviceSynchronize();"), "host-pointer", 4,
         "Argument 1 of k points into host memory"},
        {PROGRAM("d[2] = 1;"), "host-pointer", 4, "Host code uses d + 2, which is device memory"},
        {PROGRAM("cudaMemcpy(host, d, 32, cudaMemcpyHostToDevice);"), "bad-copy", 4,
         "write cudaMemcpyDeviceToHost"},
        {PROGRAM("cudaMemcpy(&d, host, 32, cudaMemcpyHostToDevice);"), "host-pointer", 4, "not its address"},
        {PROGRAM("cudaFree(d);\ncudaFree(d);"), "use-after-free", 5, "d is freed twice: line 4"},
        {PROGRAM("cudaFree(d);\nk<<<1, 8>>>(d); cudaDeviceSynchronize();"), "use-after-free", 5,
         "which line 4 freed"},
        {PROGRAM("cudaFree(d);\ncudaMemset(d, 0, 4);"), "use-after-free", 5, "d was freed on line 4"},
        {PROGRAM("k<<<1, 8, 50000>>>(d);"), "launch-config", 4, "unless it opts in"},
        {PROGRAM("cudaEvent_t a, b; cudaEventCreate(&a); cudaEventCreate(&b);\ncudaEventElapsedTime(host, a, "
                 "b);"),
         "timing", 5, "a has never been recorded"},
        {PROGRAM("cudaSetDevice(3);"), "api", 4, "no device 3"},
        {PROGRAM("cudaHostUnregister(host);"), "api", 4, "fails with cudaErrorHostMemoryNotRegistered"},
        {PROGRAM("\ncudaGraph_t graph; cudaGraphCreate(&graph, 0);"), "unsupported", 5, "cudaGraphCreate"},
        {PROGRAM("volatile int zero = 0; int *null = 0;\n*null = zero;"), "host-crash", 5, "null pointer"},
        {PROGRAM("throw 1;"), "host-crash", 4, "uncaught exception"},
        {KERNEL
         "void large() { volatile float all[1 << 24]; all[0] = 1; puts(\"\"); }\nint main() { large(); }",
         "host-crash", 2, "overran its stack"},
        {KERNEL "__device__ float v[8];\nint main() { k<<<1, 8>>>(v); cudaDeviceSynchronize(); }",
         "host-pointer", 3, "cudaGetSymbolAddress"},
        {KERNEL "\nint main() {\n\n  int a = 1 +;\n}", "compile", 5, "expected"},
        {KERNEL "void elsewhere(int);\nint main() { elsewhere(1); }", "compile", 0,
         "elsewhere(int) is declared and used"},
    };
    g_autoptr(Session) session = session_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Report *report = session_run(session, cases[i].source);
        assert_finding(report, cases[i].kind, cases[i].line, cases[i].message);
        EACH (Finding, finding, report->findings) // and not again, for the kernel's line
            g_assert_false(finding->line == 1 && g_str_equal(finding->kind, cases[i].kind));
        g_assert_cmpint(report->exit_status, ==,
                        g_str_equal(cases[i].kind, "compile") ? EXIT_USAGE : EXIT_FINDING);
    }
}

TEST(calls_that_are_lacking, "/program/calls-that-warpbox-lacks-are-listed-in-order")
{
    g_autoptr(Report) report = run_source(
        "int main() { cudaGraph_t graph; cudaGraphExec_t ready;\n"
        "cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);\ncudaStreamEndCapture(0, &graph);\n"
        "cudaGraphInstantiateWithFlags(&ready, graph, 0);\ncudaGraphLaunch(ready, 0); }\n");
    for (guint i = 0; i < 4; i++)
        g_assert_cmpint(ITEM(Finding, report->findings, i)->line, ==, i + 2);
}

TEST(what_is_shown, "/both/program/calls-buffers-and-limits-have-the-users-names")
{
    g_autoptr(Session) session = session_new();
    const Report *report = session_run(
        session, "struct Pair { int a; float b; };\n__global__ void k(Pair *p) { p[threadIdx.x] = "
                 "{int(threadIdx.x), 0.5f}; }\n"
                 "int main() {\n  void *pairs; cudaStream_t side;\n  cudaMalloc(&pairs, 32); "
                 "cudaStreamCreate(&side);\n"
                 "  k<<<1, 4, 0, side>>>((Pair *)pairs);\n  cudaFree(pairs);\n  fputs(\"done\", stderr);\n}");
    assert_clean(report);
    const ApiCall *call = ITEM(ApiCall, report->calls, 2);
    g_assert_cmpint(call->line, ==, 6);
    g_assert_cmpstr(call->arguments, ==, "k, 1, 4, 0, side");
    g_assert_cmpstr(ITEM(ApiCall, report->calls, 0)->arguments, ==, "&pairs, 32");
    g_assert_cmpstr(buffer_named(report, "pairs")->type, ==, "Pair");
    g_assert_cmpstr(session_page(session, "pairs", 3, 1)->values[0], ==, "{a=3, b=0.5}");
    g_assert_cmpstr(ITEM(Operation, report->timeline, 0)->stream, ==, "side");
    g_assert_cmpint(ITEM(Limits, report->limits, report->limits->len - 1)->line, ==, 6);
    g_assert_cmpstr(report->errors->str, ==, "done");
}

TEST(shifted_lines, "/both/program/lines-follow-an-edit-to-a-kernel")
{
    g_autoptr(Session) session = session_new();
    for (int blank = 0; blank < 2; blank++) {
        g_autofree char *source =
            g_strdup_printf("__global__ void k() {\n%s}\nint main() {\n  k<<<1, 2000>>>();\n}",
                            blank ? "  __syncthreads();\n\n" : "");
        assert_finding(session_run(session, source), "launch-config", 4 + 2 * blank, "2000 threads");
    }
}

TEST(arguments_and_overrides, "/both/program/takes-arguments-settings-and-sizes")
{
    g_autoptr(Report) report = report_for(
        (Request){ACTION_RUN, .block = "4x2", .grid = "n / 2", .shared = "16", .line = 5,
                  .settings = (char *[]){"SIZE=9", NULL}, .arguments = (char *[]){"a b", NULL},
                  .source = "#define SIZE 1\n__global__ void k() {}\nint main(int argc, char **argv) { int n "
                            "= 6;\n  k<<<1, 1>>>();\n  k<<<1, 1>>>();\n"
                            "  cudaDeviceSynchronize(); printf(\"%s %d\", argv[1], SIZE); return 7; }"});
    g_assert_cmpstr(report->output->str, ==, "a b 9");
    g_assert_cmpint(ITEM(Launch, report->launches, 0)->block.x, ==, 1);
    g_assert_cmpint(ITEM(Launch, report->launches, 1)->block.y, ==, 2);
    g_assert_cmpint(ITEM(Launch, report->launches, 1)->grid.x, ==, 3);
    g_assert_cmpint(ITEM(Launch, report->launches, 1)->shared, ==, 16);
    g_assert_cmpint(report->program_status, ==, 7);
    g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
}

TEST(only_run_runs, "/program/live-mode-and-info-never-run-host-code")
{
    char *source = "#include <stdio.h>\nstatic FILE *made = fopen(\"ran\", \"w\");\n__global__ void k() "
                   "{}\nint main() {}";
    g_autofree char *trace = g_build_filename(g_get_tmp_dir(), "ran", NULL);
    static const RequestAction actions[] = {ACTION_LIVE, ACTION_INFO, ACTION_RUN};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(Report) report = report_for((Request){actions[i], .source = source});
        assert_clean(report);
        g_assert_cmpuint(report->kernels->len, ==, 1);
        g_assert_cmpint(g_file_test(trace, G_FILE_TEST_EXISTS), ==, actions[i] == ACTION_RUN);
    }
}

TEST(endless_host, "/program/endless-output-is-cut-and-stopped")
{
    g_autoptr(Session) session = session_new();
    session_submit(
        session, (Request){ACTION_RUN, .timeout = 100,
                           .source = "int main() {\n  cudaFree(0);\n  for (;;) printf(\"%100000d\", 1);\n}"});
    while (!session_wait_for_activity(session, "the host code after this line")->findings->len)
        g_main_context_iteration(NULL, TRUE);
    client_stop(session_client(session));
    const Report *report = session_wait(session, STAGE_DONE);
    assert_finding(report, "limit", 0, "cut here, at 32 MiB");
    assert_finding(report, "timeout", 2, "host code");
    g_assert_cmpuint(report->output->len, ==, 32 << 20);
}
