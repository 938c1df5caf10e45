// Common slips in whole programs, which the compilers pass or explain badly.
#include "tests/support/session.h"

static Report *compile_main(const char *body)
{
    g_autofree char *source = g_strdup_printf(
        "#include <iostream>\n"
        "__device__ int v; __constant__ float c[4]; __device__ int2 pair; __managed__ int m; __constant__ "
        "const int k = 2;\n"
        "struct S { int v; void set(); }; void S::set() { v = 1; } void own(int v) { v = 1; }\n"
        "template <class T> void upload(T &symbol) { cudaMemcpyToSymbol(symbol, &m, 4); }\n"
        "int main() { int n = 0;\n%s\nreturn n; }\n",
        body);
    return compile_source(source);
}

TEST(touched, "/program/host-code-that-touches-a-device-variable-is-told")
{
    static const char *const bodies[] = {"v = 5;",
                                         "for (int i = 0; i < 4; i++) c[i] = i;",
                                         "printf(\"%d\", v);",
                                         "std::cout << c[0];",
                                         "n = v;",
                                         "if (v) n = 1;",
                                         "++v;",
                                         "pair.x = 1;"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(Report) report = compile_main(bodies[i]);
        g_assert_cmpstr(assert_finding(report, "host-pointer", 6, "stand-in")->severity, ==,
                        SEVERITY_WARNING);
        g_assert_cmpuint(report->findings->len, ==, 1);
    }
}

TEST(untouched, "/program/right-uses-of-a-device-variable-get-no-warning")
{
    static const char *const bodies[] = {
        "cudaMemcpyToSymbol(v, &n, sizeof v); cudaMemcpyFromSymbol(&n, v, sizeof(v)); upload(v); upload(c);"
        "n = sizeof c / sizeof c[0] + sizeof(c[0]) + k; m = 1; decltype(v) w = 0; void *p = &v; p = c; p = "
        "&c[1];"
        "S s; s.v = 2;",
        "int v = 1; v++; float a, c[2]; c[0] = 1; for (int2 pair = {}; pair.x < 1;) pair.x++;",
        "std::pair<int, int> v; v.first = 1; float *c = nullptr; n = c[0];"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(Report) report = compile_main(bodies[i]);
        assert_clean(report);
    }
}

TEST(local, "/program/a-device-variable-in-a-host-function-is-told")
{
    g_autoptr(Report) report = compile_main("__shared__ int tile[4]; tile[0] = 1;");
    assert_finding(report, "compile", 6, "Declare it in the kernel");
}

TEST(broken_launch, "/program/a-mistyped-launch-is-shown-its-form")
{
    static const char *const launches[] = {"k<<1, 1>>();", "k<<<1, 1>>>;"};
    for (size_t i = 0; i < G_N_ELEMENTS(launches); i++) {
        g_autofree char *source = g_strdup_printf("__global__ void k() {}\nint main() { %s }\n", launches[i]);
        g_autoptr(Report) report = compile_source(source);
        assert_finding(report, "compile", 2, "kernel<<<grid, block>>>(arguments)");
    }
}

TEST(comma, "/program/a-size-without-dim3-is-told")
{
    g_autoptr(Report) report =
        compile_source("__global__ void k() {}\nint main() { int n = 2;\ndim3 b = (16, 16);\n"
                       "k<<<(n + 1, 3), b>>>();\n"
                       "dim3 c = (n + 1) / 2, d(2, 2); k<<<(n), dim3(2, 2)>>>(); }\n");
    assert_finding(report, "launch-config", 3, "Write dim3(16, 16)");
    assert_finding(report, "launch-config", 4, "Write dim3(n+1, 3)");
    g_assert_cmpuint(report->findings->len, ==, 2);
}

TEST(no_address, "/program/an-allocation-without-its-ampersand-is-told")
{
    g_autoptr(Report) report = compile_source(
        "void use(int, float *, int);\n"
        "void make(float **p) { use(1, *p, 2); cudaMalloc((void **)p, 4); }\n"
        "void use(int, float *, int) { float *a, **b; b = &a; cudaMalloc((void **)b, 4); }\n"
        "int main() { float *c, *d = NULL; cudaMalloc((void **)&c, 4);\ncudaMalloc((void **)d, 4); }\n");
    assert_finding(report, "host-pointer", 5, "Pass &d");
    g_assert_cmpuint(report->findings->len, ==, 1);
}

TEST(wrong_release, "/both/program/free-of-device-memory-is-named")
{
    g_autoptr(Report) report = run_source("int main() { int *d; cudaMalloc(&d, 4);\nfree(d); }\n");
    assert_finding(report, "host-pointer", 2, "Release it with cudaFree");
}

TEST(library, "/program/the-hosts-library-in-a-kernel-gets-a-cure")
{
    static const char *const cases[][2] = {
        {"__global__ void k() { std::cout << 1; }", "Use printf"},
        {"__global__ void k(int *p) { *p = rand(); }", "curand_kernel.h"},
        {"__global__ void k(std::vector<int> v) { v[0] = 1; }", "pass a pointer and a count"},
        {"__global__ void k(Absent *p) { *p = 1; }", "first parameter, identifier \"Absent\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strconcat("#include <iostream>\n#include <vector>\n", cases[i][0], NULL);
        g_autoptr(Report) report = compile_source(source);
        assert_finding(report, "compile", 3, cases[i][1]);
        g_assert_cmpuint(report->findings->len, ==, 1);
    }
}
