// Large sources: what keeps their compiles short changes no result, and past a limit comes a refusal.
#include "runtime/source/device_text.h"
#include "runtime/source/reach.h"
#include "tests/support/session.h"

// Appends `text` that many times, with the round's number for each #.
static GString *repeated(GString *source, const char *text, int times)
{
    for (int round = 0; round < times; round++) {
        for (const char *at = text; *at; at++) {
            if (*at == '#')
                g_string_append_printf(source, "%d", round);
            else
                g_string_append_c(source, *at);
        }
    }
    return source;
}

static GString *many_functions(const char *first_line)
{
    return repeated(g_string_new(first_line), "__device__ int f#(int a) { return a + #; }\n", 600);
}

TEST(unreached, "/large/only-functions-that-nothing-reaches-become-inline")
{
    g_autoptr(GString) source = many_functions(
        "#define FAST __forceinline__\n#define JOIN(a, b) a##b\n__device__ int f9(int);\n"
        "FAST __device__ void a() {}\ninline __device__ void b() {}\n__device__ __noinline__ void c() {}\n"
        "template <class T> __device__ void d() {}\nextern \"C\" __device__ void e() {}\n"
        "static __host__ __device__ void g() {}\n");
    g_string_append(source,
                    "__device__ int outer(int a) { return f1(a); }\n"
                    "template <int (*F)(int)> __global__ void k(int *x) { *x = outer(F(JOIN(f, 30)(0))); }\n"
                    "//@ buffer int x[1]\n//@ launch k<f200><<<1, 1>>>(x)\n//@ expect x == f231(0)\n");
    g_autoptr(Report) report = run_source(source->str);
    assert_clean(report);
    g_assert_cmpfloat(buffer_named(report, "x")->mean, ==, 231);

    g_autoptr(Unit) unit = unit_load(&(Request){.name = "a.cu", .folder = "/", .source = source->str}, NULL);
    g_autoptr(GHashTable) reached = device_names_in_use(unit, (char *[]){"k<&f200>", NULL});
    g_autofree char *text = device_text(unit, unit->source, NULL, reached);
    assert_contains(text, "__device__ int f1(int a) { return a + 1; }\n" INLINE_MARK " int f2(");
    assert_contains(text, "__device__ int f200(");
}

TEST(unreached_error, "/large/an-unreached-function-keeps-its-diagnostics")
{
    g_autoptr(GString) source = many_functions("__device__ int bad() { int spare; return nope; }\n");
    g_autoptr(Report) report = compile_source(source->str);
    g_assert_cmpint(assert_finding(report, "compile", 1, "\"nope\" is undefined")->column, ==, 42);
}

TEST(nesting, "/large/deep-brackets-are-refused")
{
    for (int depth = MAX_NESTING - 1; depth <= MAX_NESTING; depth++) {
        g_autoptr(GString) source = repeated(g_string_new("void first();\n"), "namespace n# {", depth);
        repeated(g_string_append(source, "void host() {} __global__ void k() {}"), "}", depth);
        g_autoptr(Report) report = compile_source(source->str);
        if (depth < MAX_NESTING) {
            assert_clean(report);
            g_assert_cmpuint(report->kernels->len, ==, 1);
        } else {
            assert_finding(report, "limit", 2, "nested more than 1000 deep");
            g_assert_cmpint(report->exit_status, ==, EXIT_USAGE);
            g_assert_cmpfloat(report->compile_ms, ==, 0);
        }
    }
}

TEST(many_lets, "/large/a-line-takes-only-the-lets-that-it-can-reach")
{
    g_autoptr(GString) source = repeated(g_string_new("#define LAST a4999\n"), "//@ let a# = #\n", 5000);
    g_string_append(
        source,
        "struct P { int w[3]; };\n//@ buffer P x[1] = {{0, a7, a4999}}\n//@ expect x.w[a2] == 4999\n");
    g_autoptr(Report) named = run_source(source->str);
    assert_clean(named);
    g_autoptr(Report) all = run_source(g_string_append(source, "//@ expect x.w[2] == LAST\n")->str);
    assert_finding(all, "compile", 5005, "4000 lets and buffers at most");
}

TEST(lets_in_macros, "/large/a-macro-from-anywhere-may-name-a-let")
{
    g_autoptr(Report) report = report_for((Request){
        ACTION_RUN, .defines = (char *[]){"THIRD=c", NULL},
        .source =
            "#define FIRST a\n//@ options -DSECOND=b\n//@ let a = 1\n//@ let b = 2\n//@ let c = 3\n"
            "//@ buffer int x[1] = FIRST\n//@ buffer int y[1] = SECOND\n//@ expect y == THIRD - x[0]\n"});
    assert_clean(report);
}

TEST(plan_limits, "/large/a-plan-past-a-limit-is-refused")
{
    static const struct {
        const char *line;
        int most;
        const char *message;
    } cases[] = {
        {"//@ launch k<<<1, 1>>>()\n", 10000, "10,000 launch, expect and filled buffer lines"},
        {"//@ buffer int x#[1]\n", 10000, "10,000 buffers"},
        {"//@ stream s#\n", 1024, "1024 streams"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) source = repeated(g_string_new(NULL), cases[i].line, cases[i].most + 1);
        g_autoptr(Report) report = compile_source(g_string_append(source, "__global__ void k() {}")->str);
        assert_finding(report, "compile", cases[i].most + 1, cases[i].message);
    }
}

TEST(many_mistakes, "/large/warnings-do-not-crowd-out-an-error")
{
    g_autoptr(GString) source = repeated(g_string_new(NULL), "__global__ void k#() { int spare; }\n", 150);
    g_autoptr(Report) report = compile_source(g_string_append(source, "__global__ void k() { nope; }")->str);
    assert_finding(report, "compile", 151, "\"nope\" is undefined");
    g_assert_cmpuint(report->findings->len, ==, 101);
    g_autoptr(Report) slips =
        compile_source(repeated(g_string_truncate(source, 0), "//@ lte a#\n", 150)->str);
    g_assert_cmpuint(slips->findings->len, ==, 100);
}
