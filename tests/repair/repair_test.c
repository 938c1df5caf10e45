#include "runtime/repair/repair.h"
#include "tests/support/screen.h"
#include "tests/support/session.h"

TEST(mending, "/repair/each-kind-of-damage-is-undone")
{
    static const char *const cases[][2] = {
        {"printf(“a // it’s %d\\n”, ‘x’); // “kept”", "printf(\"a // it’s %d\\n\", 'x'); // “kept”"},
        {"#include “a.h”\nputs(\"b”);", "#include \"a.h\"\nputs(\"b\");"},
        {"int\u00A0a\u200B; puts(\"\u00A0\");", "int a; puts(\"\u00A0\");"},
        {"k&lt;&lt;&lt;1, 2&gt;&gt;&gt;(&amp;a, &quot;&lt;&quot;, &#39;c&#x27;);",
         "k<<<1, 2>>>(&a, \"<\", 'c');"},
        {"//@\u00A0let\u00A0n = 3 – 1 // a\u00A0b", "//@ let n = 3 - 1 // a\u00A0b"},
        {"a &amp;lt; b", "a < b"},
        {"It's this:\r\n```cuda\r\nvoid f() {}\r\n```\r\nWhy?",
         "// It's this:\r\n\r\nvoid f() {}\r\n\r\n// Why?"},
        {"[code]int a;[/code]", "int a;"},
        {"> int a;\n>\n>   int b;", "int a;\n\n  int b;"},
        {" 9. int a[] = {\n10.   1,\n11.\n12. 2};", "int a[] = {\n  1,\n\n2};"},
        {"1\n2\n3\nint a;\nint b;", "\n\n\nint a;\nint b;"},
        {"for (i = n – 1; i ≥ 0; i–) a = 0×1F − –b;", "for (i = n - 1; i >= 0; i--) a = 0x1F - –b;"},
        {"\\_\\_global\\_\\_ void k(int \\*a)", "__global__ void k(int *a)"},
        {"include <stdio.h>\ndefine N 4\n  pragma unroll",
         "#include <stdio.h>\n#define N 4\n  #pragma unroll"},
        {"global void k(int *restrict a) { extern shared T s[]; syncthreads(); }",
         "__global__ void k(int *__restrict__ a) { extern __shared__ T s[]; __syncthreads(); }"},
        {"host device Vec f(); **global** void k(); g(FILE, LINE);",
         "__host__ __device__ Vec f(); __global__ void k(); g(__FILE__, __LINE__);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Repair) repair = repair_new(cases[i][0]);
        g_assert_cmpstr(repair ? repair->text : NULL, ==, cases[i][1]);
    }
}

TEST(sound_text, "/repair/sound-text-has-no-repair")
{
    static const char *const cases[] = {
        "",
        "puts(\"“a” &lt; – global void\"); /* “b”\n```\n{}\n```\n */",
        "#define global __global__\nglobal void k();",
        "int device = 0, *host; float shared[4]; cudaSetDevice(device); a[code] = 1;",
        "int a[] = {\n1,\n2,\n3};\nint b;\nint c;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Repair) repair = repair_new(cases[i]);
        g_assert_cmpstr(repair ? repair->text : NULL, ==, NULL);
    }
}

#define DAMAGED                                                                                        \
    "```\ninclude &lt;stdio.h&gt;\nglobal void k() { printf(“hi\\n”); }\nint main() { k<<<1, 1>>>(); " \
    "cudaDeviceSynchronize(); }\n```\n"

TEST(offered, "/repair/it-is-offered-where-it-does-better-and-made-on-request")
{
    g_autoptr(Report) offer = run_source(DAMAGED);
    assert_finding(offer, "repaired", 1, "HTML entities, curly quotes");
    g_assert_cmpint(offer->exit_status, ==, EXIT_USAGE);
    g_autoptr(Report) made = report_for((Request){ACTION_RUN, .source = DAMAGED, .repair = true});
    g_assert_cmpstr(made->output->str, ==, "hi\n");
    g_assert_cmpint(made->exit_status, ==, EXIT_CLEAN);

    g_autoptr(Report) hidden = compile_source("global void k(float *a) {\n  a[blockIdx.xblockDim.x] = 1;\n}");
    assert_finding(hidden, "repaired", 1, "underscores");
    assert_finding(hidden, "damaged", 2, "A * seems to be missing");
    g_autoptr(Report) alike =
        compile_source("template <int> __global__ void k(int *a) { *a = (int)sizeof(a) + b; }\n"
                       "template __global__ void k<1>(int *);");
    g_assert_cmpuint(alike->findings->len, ==, 1);
    g_autoptr(Report) sound =
        compile_source("__global__ void k(int *a, int lt) { *a = 3 &lt; }\nvoid host() {}");
    g_assert_null(sound->repaired);
    g_autoptr(Report) no_better =
        compile_source("__global__ void k(int *a, int lt) { oops = 1;\n*a = 3 &lt; }");
    g_assert_null(no_better->repaired);
}

TEST(on_screen, "/screen/a-repair-is-shown-taken-with-one-key-and-undone-with-one")
{
    g_autoptr(Screen) screen = screen_start_with(80, 24, "", "--device cpu new.cu");
    screen_wait_for(screen, "new file");
    screen_paste(screen, DAMAGED);
    screen_wait_for(screen, "^U repairs these lines");
    screen_wait_for(screen, "2 #include <stdio.h>");
    screen_keys(screen, "C-u");
    screen_wait_for(screen, "It compiles");
    screen_keys(screen, "C-z");
    screen_wait_for(screen, "include &lt;stdio.h&gt;");
    screen_wait_for(screen, "^U repairs these lines");
}
