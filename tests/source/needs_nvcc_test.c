// What cannot be split goes to nvcc or gets an error, and never runs on the wrong side.
#include "tests/support/halves.h"

TEST(new_gcc, "/split/a-compiler-too-new-for-nvcc-is-named")
{
    if (skip_without_nvcc())
        return;
    g_setenv("NVCC_APPEND_FLAGS", "-Xcompiler -U__GNUC__,-D__GNUC__=99", TRUE);
    g_autoptr(Report) report =
        run_source("#include <thrust/device_vector.h>\nint main() { thrust::device_vector<int> v(4); }\n");
    assert_finding(report, "compile", 1, "Name an older one in NVCC_CCBIN");
}

TEST(nvcc_shell, "/split/macros-and-folders-reach-nvcc-as-they-are")
{
    if (skip_without_nvcc())
        return;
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
    if (skip_without_nvcc())
        return;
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
    if (skip_without_nvcc())
        return;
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
