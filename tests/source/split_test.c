// What is set aside as host code, judged by whether NVRTC takes the rest.
#include "tests/support/session.h"

static void assert_compiles(const char *source, guint kernels)
{
    g_autoptr(Report) report = compile_source(source);
    assert_clean(report);
    g_assert_cmpuint(report->kernels->len, ==, kernels);
}

TEST(stray_host_code, "/split/stray-host-code-is-set-aside")
{
    g_autoptr(Report) report =
        compile_source("#include <iostream>\n#include <vector>\n#include <unistd.h>\n"
                       "using namespace std;\n"
                       "vector<float> host(10);\n"
                       "__global__ void k(float *x) { x[0] = 1; }\n"
                       "void launch(float *x)\n{\n    k<<<1, 1>>>(x);\n    cout << \"}\";\n}\n"
                       "cudaMalloc(&d, 100);\nk<<<1, 32>>>(d);\nfor (int i = 0; i < 3; i++) { h[i] = 0; }\n");
    assert_clean(report);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->line, ==, 6);
    g_assert_cmpint(ITEM(LineRange, report->host_lines, 1)->first, ==, 7);
    g_assert_cmpint(ITEM(LineRange, report->host_lines, 1)->last, ==, 11);
}

TEST(classes, "/split/classes-lose-only-their-host-members")
{
    assert_compiles(
        "#include <string>\n#define HD __host__ __device__\n#define INLINE HD inline\n"
        "class Point {\n  float x, y;\n  int list;\npublic:\n  Point(const std::string &s) : x{1}, "
        "y(s.size()) {}\n"
        "  HD Point(float a) : x(a), y{a} {}\n  INLINE float operator()(int k) const { return x * k; }\n"
        "  __device__ float length() const;\n  void print() const;\n  Point() = default;\n"
        "  friend std::ostream &operator<<(std::ostream &out, const Point &p) { return out; }\n  float "
        "(*shape)(float);\n};\n"
        "__device__ float Point::length() const { return x + y; }\nvoid Point::print() const { puts(\"\"); "
        "}\n"
        "struct Timer { cudaEvent_t start; std::vector<float> laps; Timer() {} };\nstruct Bench { Timer "
        "timer; };\n"
        "__global__ void k(float *x) { Point p(2); x[0] = p(3) + p.length() + (p.shape != 0); }\n",
        1);
}

TEST(constants, "/split/constants-and-constexpr-stay")
{
    assert_compiles("const int N = 4 * sizeof(int);\nconstexpr int twice(int a) { return 2 * a; }\nconstexpr "
                    "int M = twice(N);\n"
                    "const char *title = \"x\";\nconst dim3 block(16, 16);\nconst double start = now();\nint "
                    "counter;\nstatic float table[100];\n"
                    "enum class Mode : int { a, b };\ntypedef struct { float v; } Cell;\nusing real = "
                    "float;\ntypedef float (*Function)(float);\n"
                    "template <class T> struct Box;\ntemplate <int K> constexpr int square = K * K;\n"
                    "__global__ void k(real *x, Cell c, Mode m, Function f) { __shared__ int s[M]; s[0] = "
                    "twice(x[0]) + square<2>; x[0] = s[1]; }\n",
                    1);
}

TEST(scopes_and_macros, "/split/namespaces-macros-and-conditionals")
{
    assert_compiles("#define KERNEL __global__ void\n#define BOUNDS(n) __launch_bounds__(n)\n"
                    "#define MAKE(name, op) __global__ void name(float *x) { x[0] op 2; }\n#define "
                    "CHECK(call) do { call; } while (0)\n"
                    "namespace a::b { static KERNEL BOUNDS(64) one(float *x) { x[0] = 1; } void host() {} }\n"
                    "namespace { KERNEL two() {} }\nMAKE(three, +=)\nMAKE(four, *=);\nCHECK(cudaFree(0));\n"
                    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n__global__ void five(int *) {}\n#ifdef "
                    "__cplusplus\n}\n#endif\n"
                    "#if 0\nthis isn't { code\n#endif\n"
                    "void host() {\n#define INNER 3\n#ifdef A\n  if (a) {\n#else\n  if (b) {\n#endif\n  "
                    "}\n#pragma omp parallel\n}\n"
                    "__global__ void six(int *x) { *x = INNER; }\n",
                    6);
}

TEST(host_function_call, "/split/calling-host-code-says-what-to-change")
{
    g_autoptr(Report) report = compile_source(
        "float half_of(float x) { return x / 2; }\nint scale = 3;\n"
        "__global__ void k(float *x)\n{\n\tx[0] = /* é */ half_of(1);\n    x[1] = scale;\n}\n");
    g_assert_cmpint(
        assert_finding(report, "compile", 5,
                       "`half_of` is a host function, which a kernel cannot call. Mark it __device__")
            ->column,
        ==, 17);
    assert_finding(report, "compile", 6, "`scale` is a host variable");
    g_assert_cmpint(report->exit_status, ==, EXIT_USAGE);
}

TEST(broken_text, "/split/broken-text-is-left-for-the-compiler")
{
    g_autoptr(Report) report = compile_source("__global__ void k(float *x)\n{\n    if (x[0] {\n}\n");
    assert_finding(report, "compile", 3, "expected a \")\"");
}
