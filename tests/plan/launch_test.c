#include "tests/support/session.h"

TEST(kinds_of_kernel, "/both/launch/templates-overloads-namespaces-and-macros")
{
    g_autoptr(Report) report = run_source(
        "#define MAKE(name, op) __global__ void name(int *x, int by) { *x op by; }\nMAKE(times, *=)\n"
        "template <class T, int N = 1> __global__ void add(T *x) { *x += N; }\n"
        "template <class T> __global__ void add(T *x, T by) { *x += by; }\n"
        "__global__ void set(int *x, int to = 7) { *x = to; }\n__global__ void set(float *x) { *x = 0.5f; }\n"
        "namespace a { namespace { static __global__ void hidden(int *x, char, bool yes) { *x += yes; } } }\n"
        "extern \"C\" __global__ void __launch_bounds__(32) plain(int *x) { *x += 1000; }\n"
        "template <class... T> __global__ void sum(int *x, T... each) { *x += (each + ...); }\n"
        "//@ buffer int x[1]\n//@ buffer float add[1]\n//@ launch set<<<1, 1>>>(x)\n//@ launch set<<<1, "
        "1>>>(add)\n"
        "//@ launch times<<<1, 1>>>(x, 3)\n//@ launch add<<<1, 1>>>(add, 2.0f)\n//@ launch a::hidden<<<1, "
        "1>>>(x, 'c', true)\n"
        "//@ repeat 3 as k\n//@ launch add<int, 10 * k><<<1, 1>>>(x)\n//@ end\n//@ launch plain<<<1, "
        "1>>>(x)\n//@ launch sum<<<1, 1>>>(x, 100, 200ll, (short)300)\n"
        "//@ expect x == 7 * 3 + 1 + 30 + 1000 + 600\n//@ expect add == 2.5\n");
    assert_clean(report);
    g_assert_cmpstr(ITEM(Launch, report->launches, 7)->kernel, ==, "add<int, 20>");
    g_assert_cmpuint(report->expects->len, ==, 2);
}

TEST(arguments, "/both/launch/arguments-are-converted-as-in-cuda")
{
    g_autoptr(Report) report = run_source(
        "#include <cuda_fp16.h>\nstruct Params { char c; double scale; int n; float *out; };\n__constant__ "
        "float table[3] = {1, 2, 3};\n__device__ int counter;\n"
        "__global__ void k(char c, Params p, half h, float4 *v, long long big, const float *t, int *count, "
        "dim3 shape)\n"
        "{ p.out[0] = c + p.c + p.scale * p.n + __half2float(h) + v->y + (big >> 32) + t[1] + shape.y; "
        "++*count; }\n"
        "//@ let n = 4\n//@ let big = 5ll << 32\n//@ buffer float x[8] = i\n//@ buffer float out[2] = 0\n"
        "//@ launch k<<<1, dim3(1, 1, 1)>>>(1, Params{2, 0.5, n, &out[1]}, 0.25f, (float4 *)(x + 4), big, "
        "table + 1, &counter, block)\n"
        "//@ expect out == i * (1 + 2 + 2 + 0.25 + 5 + 5 + 3 + 1)\n//@ expect counter == 1\n");
    assert_clean(report);
    g_assert_cmpuint(report->expects->len, ==, 2);
}

TEST(refusals, "/both/launch/each-refusal-has-its-numbers-and-the-plan-goes-on")
{
    g_autoptr(Report) report =
        run_source("//@ buffer int x[1] = 0\n//@ launch k<<<1, 4096>>>(x)\n//@ launch k<<<4 / 16, 16>>>(x)\n"
                   "//@ launch k<<<dim3(1, 70000), 1>>>(x)\n//@ launch k<<<1, dim3(64, 64)>>>(x)\n//@ launch "
                   "k<<<1, dim3(1, 1, 65)>>>(x)\n"
                   "//@ launch k<<<1, 1, 1 << 20>>>(x)\n//@ launch k<<<1, 512>>>(x)\n//@ launch k<<<1, "
                   "1>>>(x)\n//@ expect x == 1\n"
                   "__global__ void __launch_bounds__(256) k(int *x) { ++*x; }\n");
    static const char *const messages[] = {"block of 4096 threads, and a block may have 1024",
                                           "grid of 0 blocks",
                                           "gridDim.y = 70,000, and the most is 65,535",
                                           "64×64 = 4096",
                                           "blockDim.z = 65",
                                           "1,048,576 bytes of dynamic shared memory",
                                           "__launch_bounds__(256)"};
    for (guint i = 0; i < G_N_ELEMENTS(messages); i++) {
        assert_finding(report, "launch-config", (int)i + 2, messages[i]);
        g_assert_cmpstr(ITEM(Launch, report->launches, i)->status, ==, "cudaErrorInvalidValue");
    }
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    g_assert_cmpuint(report->timeline->len, ==, 1);
    g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
}

TEST(large_shared, "/both/launch/a-plan-opts-in-to-more-shared-memory")
{
    g_autoptr(Report) report = run_source("//@ let n = 15000\n//@ buffer int x[1]\n//@ launch k<<<1, 1, n * "
                                          "sizeof(int)>>>(x, n)\n//@ expect x == n\n"
                                          "__global__ void k(int *x, int n) { extern __shared__ volatile int "
                                          "s[]; s[n - 1] = n; *x = s[n - 1]; }");
    assert_clean(report);
    g_assert_cmpint(ITEM(Launch, report->launches, 0)->shared, ==, 60000);
}

#define GRID_SYNC                                                                            \
    "#include <cooperative_groups.h>\n__global__ void k(int *x, int *y) { atomicAdd(x, 1); " \
    "cooperative_groups::this_grid().sync(); y[blockIdx.x] = *x; }\n"                        \
    "//@ buffer int x[1] = 0\n//@ buffer int y[4]\n"

TEST(cooperative, "/both/launch/a-grid-sync-makes-the-launch-cooperative")
{
    g_autoptr(Report) report = run_source(
        GRID_SYNC "//@ launch k<<<4, 32>>>(x, y)\n//@ expect y == 128\n//@ launch k<<<100000, 32>>>(x, y)\n");
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    assert_finding(report, "launch-config", 7, "all 100000 blocks must be on the GPU at once");
}

TEST(overrun, "/both/launch/a-small-overrun-is-caught")
{
    g_autoptr(Report) report =
        run_source("//@ buffer float x[1000] = i\n//@ buffer float y[1000]\n//@ buffer char z[3] = 0\n"
                   "//@ launch copy<<<4, 256>>>(y, x)\n//@ launch poke<<<1, 1>>>(z, -1)\n//@ expect y == i\n"
                   "__global__ void copy(float *y, const float *x) { int i = blockIdx.x * 256 + threadIdx.x; "
                   "y[i] = x[i]; }\n"
                   "__global__ void poke(char *z, int at) { z[at] = 5; }\n");
    // Only the CPU device knows the kernel's own line.
    bool exact = g_str_equal(report->device.kind, "cpu");
    assert_contains(assert_finding(report, "out-of-bounds", exact ? 7 : 4, "y[1000]")->message,
                    "1024 threads run for 1000 elements");
    assert_finding(report, "out-of-bounds", exact ? 8 : 5, "z[-1]");
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
}

TEST(options, "/both/launch/options-reach-the-kernels-but-not-the-expect")
{
    g_autoptr(Report) report = run_source(
        "//@ options -use_fast_math -DSCALE=1000 -O3 -Xptxas -v\n//@ buffer float x[100] = i * SCALE\n//@ "
        "buffer float y[100]\n"
        "//@ launch k<<<1, 100>>>(x, y)\n//@ expect y == sinf(x[i])\n//@ expect y ~= sinf(x[i]) within 0.1\n"
        "__global__ void k(float *x, float *y) { y[threadIdx.x] = sinf(x[threadIdx.x]); }");
    g_assert_false(ITEM(Expectation, report->expects, 0)->passed);
    g_assert_true(ITEM(Expectation, report->expects, 1)->passed);
}

static Report *print_from_blocks(int blocks)
{
    g_autofree char *source = g_strdup_printf("//@ launch k<<<%d, 256>>>()\n__global__ void k() { printf(\"é "
                                              "%%7d\\n\", blockIdx.x * 256 + threadIdx.x); }",
                                              blocks);
    return run_source(source);
}

TEST(printing, "/both/launch/printf-is-kept-whole")
{
    int blocks = 4000;
    g_autoptr(Report) report = print_from_blocks(blocks);
    assert_clean(report);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->printf_calls, ==, 1);
    g_assert_cmpuint(report->output->len, ==, strlen("é 1234567\n") * blocks * 256);
    assert_contains(report->output->str, "é       0\n");
    assert_contains(report->output->str, "é  102399\n");
}

#define PRINTS_FROM_FEW_THREADS                                                                           \
    "//@ launch k<<<4, 256>>>()\n__global__ void k() { for (int i = 0; i < 150; i++) printf(\"%3d\\n\", " \
    "i); }"

TEST(printf_bound, "/launch/the-most-printf-calls-are-read-from-the-code")
{
    static const struct {
        const char *body;
        int calls;
    } cases[] = {
        {"*x = n;", 0},
        {"for (int i = 0; i < n; i++) x[i] *= i; printf(\"a\"); if (*x) printf(\"%d\", n);", 2},
        {"printf(\"a\"); while (x[n]) n = x[n];", 1},
        {"while (x[n]) if (x[n = x[n]] == 7) printf(\"a\");", INT_MAX},
        {"say(n);", INT_MAX},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source =
            g_strdup_printf("static __device__ __noinline__ void say(int n) { printf(\"%%d\", n); }\n"
                            "__global__ void k(int *x, int n) { %s }",
                            cases[i].body);
        g_autoptr(Report) report = compile_source(source);
        g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->printf_calls, ==, cases[i].calls);
    }
}

TEST(flood, "/gpu/launch/printf-past-the-buffer-is-marked")
{
    g_autoptr(Report) report =
        run_source("#include <cstdio>\n__global__ void k() { printf(\"a\\n\"); }\n"
                   "int main() { k<<<1, 1>>>(); k<<<760, 256>>>(); cudaDeviceSynchronize(); }");
    assert_finding(report, "limit", 0, "131,072 printf calls");
}

TEST(flood_again, "/both/launch/a-plan-that-prints-much-is-given-room")
{
    g_autoptr(Session) session = session_new();
    assert_clean(session_run(session, "//@ launch k<<<1, 1>>>()\n__global__ void k() { printf(\"one\"); }"));
    const Report *report = session_run(session, PRINTS_FROM_FEW_THREADS);
    assert_clean(report);
    g_assert_cmpuint(report->output->len, ==, strlen("123\n") * 150 * 1024);
}

TEST(program_flood, "/both/launch/a-program-prints-from-many-threads")
{
    g_autoptr(Report) report = run_source("#include <cstdio>\n__global__ void k() { printf(\"a\\n\"); }\n"
                                          "int main() { k<<<1000, 256>>>(); cudaDeviceSynchronize(); }");
    assert_clean(report);
    g_assert_cmpuint(report->output->len, ==, strlen("a\n") * 1000 * 256);
}

TEST(macro_heads, "/both/launch/a-macro-may-declare-the-kernel")
{
    g_autoptr(Report) report = run_source("#define KERNEL(name) extern \"C\" __global__ void name(float *x)\n"
                                          "#define NAMED(name) __global__ void name\n"
                                          "//@ buffer float x[4]\n//@ launch first<<<1, 4>>>(x)\n//@ launch "
                                          "second<<<1, 4>>>(x, 2)\n//@ expect x == 2 * i\n"
                                          "KERNEL(first) { x[threadIdx.x] = threadIdx.x; }\n"
                                          "NAMED(second)(float *x, int by) { x[threadIdx.x] *= by; }\n");
    assert_clean(report);
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
}

TEST(wide_integers, "/both/launch/integers-of-128-bits-need-no-option")
{
    static const char *const options[] = {"", "//@ options -device-int128\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *source = g_strconcat(
            options[i],
            "//@ buffer long long x[1] = 1ll << 40\n//@ launch k<<<1, 1>>>(x)\n//@ expect x == 1 << 16\n"
            "__global__ void k(long long *x) { *x = (unsigned __int128)*x * *x >> 64; }",
            NULL);
        g_autoptr(Report) report = run_source(source);
        assert_clean(report);
        g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    }
}
