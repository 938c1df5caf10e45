// What is set aside as host code, judged by whether NVRTC takes the rest.
#include "runtime/host/compiler.h"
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
static void assert_splits(const char *declarations, const char *body, const char *output)
{
    g_autofree char *source = g_strdup_printf(
        "#include <cstdio>\n%s\nint main() { %s cudaDeviceSynchronize(); }", declarations, body);
    g_autoptr(Report) report = run_source(source);
    assert_clean(report);
    g_assert_false(report->built_by_nvcc);
    g_assert_cmpstr(report->output->str, ==, output);
}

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

TEST(host_macros, "/split/both-halves-see-the-hosts-macros")
{
    assert_splits(
        "#if defined(__linux__) && __GNUC__ >= 4 && defined __NVCC__\n#include <cooperative_groups.h>\n"
        "typedef long word;\n#else\ntypedef char word;\n#endif\n"
        "__global__ void k() { printf(\" %d\", (int)sizeof(word)); }",
        "printf(\"%d\", (int)sizeof(word)); k<<<1, 1>>>();", "8 8");
}

TEST(host_numbers, "/split/both-halves-see-the-hosts-byte-order-and-sizes")
{
    static const char *const truths[] = {
        "__BYTE_ORDER__ != __ORDER_BIG_ENDIAN__",
        "BYTE_ORDER != BIG_ENDIAN && __BYTE_ORDER != __BIG_ENDIAN",
        "__SIZEOF_POINTER__ == 8 && __WORDSIZE == 64 && _LP64 && __SIZEOF_INT128__ == 16",
        "__CHAR_BIT__ == 8 && __INT_MAX__ == 2147483647 && defined __GNUC_MINOR__ && __gnu_linux__",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(truths); i++) {
        g_autofree char *source = g_strdup_printf("#include <cuda/std/limits>\n"
                                                  "#if %s\n#define V 1\n#else\n#define V 0\n#endif\n"
                                                  "__global__ void k() { printf(\"%%d\", V); }",
                                                  truths[i]);
        assert_splits(source, "printf(\"%d\", V); k<<<1, 1>>>();", "11");
    }
    assert_splits("__global__ void k() { printf(\"%g %g\", __FLT_MAX__, __DBL_EPSILON__); }",
                  "k<<<1, 1>>>();", "3.40282e+38 2.22045e-16");
}

static void assert_both_take(const char *before, const char *condition, const char *branches)
{
    g_autofree char *source = g_strdup_printf("%s\n#if %s\n#define V 1\n#else\n#define V 0\n#endif\n"
                                              "__global__ void k() { printf(\"%%d\", V); }",
                                              before, condition);
    assert_splits(source, "printf(\"%d\", V); k<<<1, 1>>>();", branches);
}

TEST(tested_macros, "/both/split/both-halves-test-the-macros-of-the-host-and-its-headers")
{
    assert_both_take("#include <cooperative_groups.h>", "defined __SSE2__ || defined __ARM_NEON", "11");
    assert_both_take("#include <unistd.h>", "_POSIX_VERSION >= 200809L && __GLIBC_PREREQ(2, 17)", "11");
    assert_both_take("#include <cerrno>\n#define CODE EINVAL", "0\n#elif CODE == 22", "11");
    assert_both_take("#include <cerrno>\n#undef EINVAL", "defined EINVAL", "00");
}

TEST(host_macro_details, "/split/a-hosts-macro-wins-over-a-default-only-if-it-came-first")
{
    assert_splits(
        "#include <sys/param.h>\n#include <cinttypes>\n#ifndef PATH_MAX\n#define PATH_MAX 9\n#endif\n"
        "#ifndef MAX\n#define MAX(a, b) 0\n#endif\n#ifndef PRIX64\n#define PRIX64 \"X\"\n#endif\n"
        "#ifdef O_RDWR\nconst int early = 1;\n#else\nconst int early = 0;\n#endif\n#include <fcntl.h>\n"
        "#define SHOW printf(\"%d %d %d;\", PATH_MAX, MAX(2, 3), early);\n"
        "__global__ void k() { SHOW }",
        "SHOW k<<<1, 1>>>();", "4096 3 0;4096 3 0;");
    assert_splits(
        "#ifndef __host__\n#define __host__\n#endif\n#ifdef __device__\n#define HD __host__ __device__\n"
        "#endif\nHD int two() { return 2; }\n__global__ void k() { printf(\"%d\", two()); }",
        "k<<<1, 1>>>();", "2");
    assert_both_take(
        "#include <unistd.h>\n#if __CUDA_ARCH__ >= 700\n#ifdef _POSIX_VERSION\n#define BOTH\n#endif\n#endif",
        "defined BOTH", "01");
}

TEST(versions, "/split/both-halves-see-the-same-versions")
{
    assert_both_take("#include <cub/block/block_reduce.cuh>",
                     "CUB_VERSION > 100 && __CUDA_ARCH_LIST__ >= 500", "11");
    g_autoptr(GString) choice = g_string_new("#if 0\n");
    for (int version = 5; version < 40; version++)
        g_string_append_printf(choice, "#elif __GNUC__ == %d\n#define V %d\n", version, version);
    g_string_append(choice, "#endif\n__global__ void k(int v) { printf(\"%d\", v == V); }");
    assert_splits(choice->str, "k<<<1, 1>>>(V);", "1");
}

TEST(has_include, "/split/both-halves-know-which-headers-there-are")
{
    write_beside("settings.h", "", 0);
    assert_both_take("", "__has_include(<sys/time.h>) && __has_include(\"settings.h\")", "11");
    assert_both_take("", "__has_include(<no/such.h>) || __has_include(\"absent.h\")", "00");
    assert_compiles("#if __has_include(\"settings.h\")\n__global__ void k() {}\n#endif\n", 1);
}

TEST(dialect, "/split/both-halves-have-one-dialect")
{
    assert_splits("__global__ void k() { printf(\" %ld\", __cplusplus); }",
                  "printf(\"%ld\", __cplusplus); k<<<1, 1>>>();", "201703 201703");
}

TEST(program_options, "/both/split/an-options-line-leaves-a-program-whole")
{
    assert_splits(
        "//@ options -std=c++20 -ftz=true -DN=3 -device-int128\n#include <span>\n#include <chrono>\n"
        "template <class T> concept Small = sizeof(T) <= 4;\n"
        "__noinline__ __host__ __device__ int more(int x) { return x + N; }\n"
        "__attribute__((__noinline__)) int one() { return 1; }\n"
        "template <Small T> __global__ void k(T x) { printf(\" %ld %d %g\", __cplusplus, more(1), x * x); }",
        "int v[2]; printf(\"%zu %d\", std::span(v).size(), more(one())); k<<<1, 1>>>(1e-20f);",
        "2 4 202002 4 0");
}

TEST(program_option_slips, "/split/a-slip-in-a-programs-options-is-placed")
{
    static const char *const slips[][2] = {
        {"-use_fast_mat", "Did you mean"}, {"-std=c++03", "cannot take the value"}, {"-std=c++12", "--std"}};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *source =
            g_strdup_printf("\n//@ options %s\nint main() { puts(\"ran\"); }", slips[i][0]);
        g_autoptr(Report) report = run_source(source);
        assert_finding(report, "compile", 2, slips[i][1]);
        g_assert_false(report->ran);
    }
}

TEST(new_gcc, "/split/a-compiler-too-new-for-nvcc-is-named")
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    if (!nvcc) {
        g_test_skip("there is no nvcc");
        return;
    }
    g_setenv("NVCC_APPEND_FLAGS", "-Xcompiler -U__GNUC__,-D__GNUC__=99", TRUE);
    g_autoptr(Report) report =
        run_source("#include <thrust/device_vector.h>\nint main() { thrust::device_vector<int> v(4); }\n");
    assert_finding(report, "compile", 1, "Name an older one in NVCC_CCBIN");
}

TEST(nvcc_shell, "/split/macros-and-folders-reach-nvcc-as-they-are")
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    if (!nvcc) {
        g_test_skip("there is no nvcc");
        return;
    }
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "a,b \"c' $(echo d)\\", NULL);
    g_autofree char *header = g_build_filename(folder, "far.h", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(header, "#define FAR 7\n", -1, NULL));
    g_autoptr(Report) report = report_for((Request){
        .action = ACTION_RUN,
        .source = "#include <thrust/pair.h>\n#define HEADER <far.h>\n#include HEADER\n#undef N\n"
                  "int main() { thrust::pair<int, int> N(1, FAR); printf(\"%s %d\", TEXT, N.second); }\n",
        .defines = (char *[]){"TEXT=\"$HOME, `echo x` \\\\n\"", "N=4", NULL},
        .include_folders = (char *[]){folder, NULL}});
    g_assert_true(report->built_by_nvcc);
    g_assert_cmpstr(report->output->str, ==, "$HOME, `echo x` \\n 7");
}

static const char *const hidden_braces[] = {
    "#define B {\n#define E }\n__global__ void k() B int a = 1; printf(\"%d\", a); E\n",
    "#define K(name) __global__ void name() {\n#define E }\nK(k)\nprintf(\"1\");\nE\n",
    "#define ONCE for (int i = 0; i < 1; i++) {\n\n__global__ void k() { ONCE printf(\"1\"); } }\n",
    "#define B {\n#define E }\n__device__ void f() B; printf(\"1\"); E\n__global__ void k() { f(); }\n",
    "\n\n__global__ void k() <% int a = 1; printf(\"%d\", a); %>\n",
    "__global__ void k() {\n#ifdef ABSENT\n}\n#else\nprintf(\"1\"); }\n#endif\n",
};

TEST(hidden_braces_in_plans, "/split/a-plan-names-a-brace-that-it-cannot-follow")
{
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_braces); i++) {
        g_autofree char *source = g_strconcat(hidden_braces[i], "//@ launch k<<<1, 1>>>()\n", NULL);
        g_autoptr(Report) report = run_source(source);
        assert_finding(report, "unsupported", 3, "brace");
        g_assert_false(report->ran);
    }
    assert_splits("#define B if (true) {\n#define E }\n__global__ void k() { B printf(\"1\"); E }",
                  "k<<<1, 1>>>();", "1");
}

TEST(hidden_braces_in_programs, "/split/a-program-with-such-a-brace-goes-to-nvcc")
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    if (!nvcc) {
        g_test_skip("there is no nvcc");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_braces); i++) {
        g_autofree char *source =
            g_strconcat("#include <cstdio>\n", hidden_braces[i],
                        "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n", NULL);
        g_autoptr(Report) report = run_source(source);
        g_assert_true(report->built_by_nvcc);
        g_assert_cmpstr(report->output->str, ==, "1");
    }
}

TEST(no_stub, "/split/a-kernel-with-no-stub-does-not-run-on-the-host")
{
    g_autofree char *nvcc = host_compiler_path(TOOL_NVCC);
    if (!nvcc) {
        g_test_skip("there is no nvcc");
        return;
    }
    static const char *const kernels[] = {
        "#define K(name, body) __global__ void name() { body }\nK(k, printf(\"1\");)\n",
        "#define K(name) template <int N = 1> __global__ void name() { printf(\"%d\", N); }\nK(k)\n",
        "#define SAME(text) text\nSAME(__global__ void k() { printf(\"1\"); })\n", "#include <library.h>\n"};
    write_beside("library.h", "__global__ void k() { printf(\"1\"); }\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autofree char *source =
            g_strconcat("#include <cstdio>\n", kernels[i],
                        "int main() { k<<<1, 3>>>(); cudaDeviceSynchronize(); }\n", NULL);
        g_autoptr(Report) report =
            report_for((Request){.action = ACTION_RUN,
                                 .source = source,
                                 .include_folders = (char *[]){(char *)g_get_tmp_dir(), NULL}});
        g_assert_cmpstr(report->output->str, ==, "111");
    }
}

TEST(not_a_kernel, "/both/split/a-launch-of-what-is-no-kernel-is-an-error")
{
    static const char *const cases[][3] = {
        {"void k(int) {}", "k<<<1, 3>>>(1);", "`k` is not a kernel"},
        {"__device__ void k(int) {}", "k<<<1, 3>>>(1);", "`k` is not a kernel"},
        {"template <class T> static void k(T) {}", "k<int><<<1, 3>>>(1);", "`k` is not a kernel"},
        {"void k(int) {}", "auto f = k; f<<<1, 3>>>(1);", "ran once, on the host"},
        {"void k(int) {} __global__ void k(float) {}", "k<<<1, 3>>>((k<<<1, 1>>>(1.f), 1));",
         "ran once, on the host"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("%s\nint main() { %s }\n", cases[i][0], cases[i][1]);
        g_autoptr(Report) report = run_source(source);
        assert_finding(report, "compile", 2, cases[i][2]);
    }
    assert_splits("void f() {}\n__global__ void k(int n) { printf(\"%d\", n); }\n"
                  "template <class K> void run(K f) { f<<<1, 1>>>((k<<<1, 1>>>(1), 2)); }\nvoid g() {}",
                  "run(k);\n#ifdef ABSENT\ng<<<1, 1>>>();\n#endif\nk<<<1, 1>>>(\n#ifdef "
                  "ABSENT\n4);\n#else\n3);\n#endif\n",
                  "123");
}

TEST(elifdef, "/split/both-halves-follow-elifdef-and-elifndef")
{
    assert_splits("#define B\n#ifdef A\n#define V 1\n#elifdef B\n#define V 2\n#else\n#define V 3\n#endif\n"
                  "#if 0\nnot { code\n# elifndef B\n#elifndef A\nvoid host() { printf(\"%d\", V); }\n#endif\n"
                  "__global__ void k() { printf(\"%d\", V); }",
                  "host(); k<<<1, 1>>>();", "22");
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
