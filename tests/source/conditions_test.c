// Both halves of a program are compiled with the same macros and options.
#include "tests/support/halves.h"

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

TEST(elifdef, "/split/both-halves-follow-elifdef-and-elifndef")
{
    assert_splits("#define B\n#ifdef A\n#define V 1\n#elifdef B\n#define V 2\n#else\n#define V 3\n#endif\n"
                  "#if 0\nnot { code\n# elifndef B\n#elifndef A\nvoid host() { printf(\"%d\", V); }\n#endif\n"
                  "__global__ void k() { printf(\"%d\", V); }",
                  "host(); k<<<1, 1>>>();", "22");
}
