// What is set aside as host code, judged by whether NVRTC takes the rest.
#include "runtime/host/compiler.h"
#include "tests/support/halves.h"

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

TEST(host_constants, "/split/constants-that-need-the-host-are-set-aside")
{
    assert_compiles(
        "const auto next = [](int v) { return v + 1; };\nconst int seed = std::rand(), N = 4;\n"
        "const int most = std::numeric_limits<int>::max();\n__global__ void k(int *x) { x[N] = most; }\n",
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
    assert_compiles("const = nameless();\n__global__ void k() {}", 1);
}

TEST(standard_names, "/split/standard-names-come-through-host-headers")
{
    assert_compiles(
        "#include <vector>\ntemplate <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0>\n"
        "__device__ T most() { return std::numeric_limits<T>::max(); }\n"
        "struct P { std::pair<int, std::size_t> both; };\n"
        "__global__ void k(int *x, P p) { *x = std::min(most<int>(), p.both.first); }\n",
        1);
    assert_compiles("namespace std { template <class T> struct is_integral { enum { value = 1 }; }; }\n"
                    "__global__ void k(std::size_t *x) { *x = std::is_integral<int>::value; }\n",
                    1);
}

TEST(twenty, "/split/concepts-and-consteval-stay")
{
    assert_compiles("//@ options -std=c++20\n//@ launch k<<<1, N>>>(1)\n//@ launch brief<<<1, 1>>>(2)\n"
                    "template <class T> concept Wide = sizeof(T) > 2;\nconsteval int four() { return 4; }\n"
                    "constexpr int N = four();\ntemplate <Wide T> requires(N > 1) __global__ void k(T) {}\n"
                    "__global__ void brief(Wide auto) {}\n",
                    2);
}

TEST(macro_functions, "/split/device-functions-from-a-macro-need-no-nvcc")
{
    g_autoptr(Report) report = run_source(
        "#define COUNT(name, T) __device__ int name(T v) { return __popc(v); }\nCOUNT(bits, unsigned)\n"
        "__global__ void k() { printf(\"%d\", bits(7)); }\nint main() { k<<<1, 1>>>(); "
        "cudaDeviceSynchronize(); }\n");
    g_assert_cmpuint(report->findings->len, ==, 0);
    g_assert_cmpstr(report->output->str, ==, "3");
}

// Without nvcc, and with nothing to say of it.

TEST(layout, "/both/split/a-class-keeps-its-layout-without-its-host-members")
{
    assert_splits("struct Shape { virtual void show() { puts(\"\"); } virtual ~Shape() {} int sides = 5; };\n"
                  "struct Made { Made() {} int i; char c; };\nstruct FromMade : Made { char d; };\n"
                  "struct Ended { ~Ended() {} int i; char c; };\nstruct FromEnded : Ended { char d; };\n"
                  "template <class T> struct Both { Both() = default; Both(T) {} T i; char c; };\n"
                  "struct FromBoth : Both<int> { char d; inline static int made = 0; };\n"
                  "__global__ void k(Shape *s, FromMade a, FromEnded *b, FromBoth c)\n"
                  "{ printf(\"%d %d %d %d\", s->sides, a.d, b->d, c.d); }",
                  "Shape *s; cudaMallocManaged(&s, sizeof *s); new (s) Shape;\n"
                  "FromEnded *b; cudaMallocManaged(&b, sizeof *b);\n"
                  "FromMade a; FromBoth c; a.d = 6; b->d = 7; c.d = 8; k<<<1, 1>>>(s, a, b, c);",
                  "5 6 7 8");
}

TEST(mixed_constants, "/split/a-constant-stays-beside-one-that-the-host-works-out")
{
    const char *constants = "int four() { return 4; }\n"
                            "const int a = four(), b = 2, c = four(), d = b + 1, e = a + c;\n";
    g_autofree char *good = g_strconcat(constants, "__global__ void k() { printf(\" %d\", b * d); }", NULL);
    assert_splits(good, "printf(\"%d\", e); k<<<1, 1>>>();", "8 6");
    g_autofree char *bad = g_strconcat(constants, "__global__ void k(int *x) { *x = c; }", NULL);
    g_autoptr(Report) report = compile_source(bad);
    assert_finding(report, "compile", 3, "`c` is a host variable");
}

TEST(scope_macros, "/split/macros-may-open-and-close-namespaces")
{
    assert_splits(
        "#define BEGIN namespace a {\n#define END }\n#define OPEN(n) namespace n {\n#define CLOSE(n) }\n"
        "BEGIN void host() {} OPEN(b)\n__global__ void k() { printf(\"in\"); }\nCLOSE(b)\nEND",
        "a::host(); a::b::k<<<1, 1>>>();", "in");
}

TEST(installed_library, "/split/an-installed-librarys-header-is-for-the-host")
{
    write_beside("installed/lib.h", "int host_only();\n#define WIDTH 3\n", -1);
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "installed", NULL);
    g_setenv("CPATH", folder, TRUE);
    assert_splits("#include <lib.h>\n#include <regex.h>\n__global__ void k(int n) { printf(\"%d\", n); }",
                  "regex_t r; k<<<1, 1>>>(WIDTH + regcomp(&r, \"a\", 0));", "3");
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    g_autoptr(Report) report =
        run_source("#include <lib.h>\n#include <cstdio>\n__global__ void k() { printf(\"%d\", WIDTH); }\n"
                   "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }");
    assert_finding(report, nvcc ? "nvcc" : "compile", 3, "\"WIDTH\" is undefined");
    g_assert_cmpstr(report->output->str, ==, nvcc ? "3" : "");
}
