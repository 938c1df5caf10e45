// Macros from --set, -D and options lines, with the short names that people give them.
#include "tests/support/session.h"

#define ADDS_N                                                                              \
    "//@ buffer float out[8] = i\n//@ launch add<<<1, 8>>>(out)\n//@ expect out ~= i + 4\n" \
    "__global__ void add(float *out) { out[threadIdx.x] += N; }\n"

static void assert_adds_four(Request request)
{
    request.action = ACTION_RUN;
    g_autoptr(Report) report = report_for(request);
    assert_clean(report);
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
}

TEST(where_defined, "/both/settings/a-macro-is-set-however-the-file-defines-it")
{
    static const char *const definitions[] = {
        "#define N 1\n",
        "#define N\n",
        "#ifndef N\n#define N 1\n#endif\n",
        "//@ options -DN=2\n#ifndef N\n#define N 1\n#endif\n",
        "//@ options -DN\n",
        "#if 0\n#define N 1\n#endif\n",
        "#define M\n#ifndef M\n#define M\n#else\n#endif\n#ifdef M\n#define N 1\n#else\n#define N 2\n#endif\n",
        "#ifndef M\n#define M\n#else\n#define N 1\n#endif\n",
        "#include \"n.h\"\n",
        "#if 0\n#include \"n.h\"\n#endif\n",
        "#define N 1\n#undef N\n#define N 2\n",
        "#define N 1 + \\\r\n 2 // two lines\r\n__global__ void k() { static_assert(__LINE__ == 3); }\n",
    };
    write_beside("n.h", "#ifndef N_H\n#define N_H\n#define N 1\n#endif\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_autofree char *source = g_strconcat(definitions[i], ADDS_N, NULL);
        assert_adds_four((Request){.source = source, .settings = (char *[]){"N=9", "N=4", NULL}});
    }
}

TEST(headers_untouched, "/both/settings/a-setting-does-not-reach-headers-above-its-define")
{
    char *settings[] = {"N=T(size)", "T=float", "size=4", NULL};
    write_beside("halves.h", "#include <cuda_fp16.h>\n#include <vector>\n", -1);
#define DEFINES "#include \"halves.h\"\n#define T int\n#define size 1\n#define N 1\n"
    assert_adds_four((Request){.source = DEFINES ADDS_N, .settings = settings});
    g_autoptr(Report) report = report_for((Request){
        ACTION_RUN, .settings = settings,
        .source = DEFINES "__global__ void k() { printf(\"%g \", N / 8); }\n"
                          "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%g\", N); }"});
    assert_clean(report);
    g_assert_cmpstr(report->output->str, ==, "0.5 4");
}

TEST(own_names, "/both/settings/the-users-macros-leave-our-own-code-alone")
{
    assert_adds_four((Request){
        .source = ADDS_N, .defines = (char *[]){"N=4", "A=1", "B=1", "P=1", "V=1", "X=1", "rows=1", NULL}});
    assert_adds_four((Request){
        .source = "#define N 4\n#define T 1\n#define A 1\n#define B 1\n#define Value 1\n"
                  "#include <algorithm>\n#include <limits>\n#include <type_traits>\n#include <utility>\n"
                  "#define columns 1\n#define rows 1\n#define index 1\n#define end 1\n#define code 1\n"
                  "#define packed 1\n#define pack(a, b) a\n#define assign(a) a\n#define next(a) a\n"
                  "__device__ int table[2][2];\n" ADDS_N "//@ expect table == 0\n"});
}

TEST(repeated, "/both/settings/the-last-of-an-option-given-twice-wins")
{
    assert_adds_four((Request){.source = "//@ options -w -w -std=c++14 -fmad=true -maxrregcount=32 -DM=1\n"
                                         "//@ options -std=c++17 -fmad=false -maxrregcount=40 -DN=4*M\n"
                                         "static_assert(__cplusplus == 201703);\n" ADDS_N});
}
