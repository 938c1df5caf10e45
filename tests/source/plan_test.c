#include "tests/support/session.h"

TEST(arithmetic, "/plan/lets-follow-c")
{
    static const char *const cases[][2] = {
        {"4 / 16", "0"},
        {"1 << 32", "4294967296"},
        {"65536 * 65536", "4294967296"},
        {"4 / 16.0", "0.25"},
        {"-7 % 3", "-1"},
        {"1 + 2 * 3 << 1", "14"},
        {"2 > 1 ? 0x10 : 1 / 0", "16"},
        {"(int)2.9 + 1'000u", "1002"},
        {"static_cast<unsigned int>(2.9) / static_cast<float>(4)", "0.5"},
        {"max(2, min(5, 3))", "3"},
        {"sizeof(double) * sm_count", "1056"},
        {"TILE * ns::WIDTH", "40"},
        {"sizeof(Pair) + HALF", "16.5"},
        {"SECOND", "1"},
        {"ceil(10 / 4.0)", "3"},
        {"0 && 1 / 0", "0"},
        {"sizeof(x) + sizeof(x[0])", "44"},
        {"010 + 0b11", "11"},
    };
    g_autoptr(GString) source =
        g_string_new("#define TILE (2 * 4)\n#define HALF 0.5f\nnamespace ns { constexpr int WIDTH = 5; }\n"
                     "struct Pair { char a; double b; };\nenum { FIRST, SECOND };\n//@ buffer float x[10]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(source, "//@ let v%zu = %s\n", i, cases[i][0]);
    g_autoptr(Report) report = compile_source(source->str);
    assert_clean(report);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(ITEM(LetValue, report->lets, i)->value, ==, cases[i][1]);
}

TEST(mistakes, "/plan/each-slip-has-its-place-and-cause")
{
    static const struct {
        const char *lines;
        int line, column;
        const char *message;
    } cases[] = {
        {"//@ lanuch k<<<1, 1>>>(x, 1)", 3, 5, "Did you mean `launch`?"},
        {"//@ k<<<1, 1>>>(x, 1)", 3, 5, "`//@ launch k<<<`"},
        {"//@ launch k<<<1>>>(x, 1)", 3, 17, "Expected `,` and the block's size, not `>>>`"},
        {"//@ launch k<<<1, 1>>>(x, 1", 3, 28, "Expected `)` after the arguments"},
        {"//@ launch scael<<<1, 1>>>(x)", 3, 12, "Did you mean `scale`?"},
        {"//@ launch helper<<<1, 1>>>()", 3, 12, "only a function marked __global__"},
        {"//@ launch k<<<1, 1>>>(x)", 3, 25, "k takes 2 arguments, (float *x, int n), and this line gives 1"},
        {"//@ launch k<<<1, 1>>>(x, 1, 2)", 3, 30, "this line gives 3"},
        {"//@ buffer double d[4]\n//@ launch k<<<1, 1>>>(d, 1)", 4, 24, "\"double *"},
        {"//@ launch k<<<1, 1>>>(x, cuont)", 3, 27, "Did you mean `count`?"},
        {"//@ launch k<<<1, 1>>>(x, x[0])", 3, 27, "cannot read `x`"},
        {"//@ launch k<<<cuont, 1>>>(x, 1)", 3, 16, "Did you mean `count`?"},
        {"//@ launch k<<<1, 1, 0, s>>>(x, 1)", 3, 25, "`//@ stream s`"},
        {"//@ launch k<<<count / 3.0, 1>>>(x, 1)", 3, 22, "comes to 3.33333"},
        {"//@ stream s[2]\n//@ sync s[2]", 4, 10, "s[0] to s[1]"},
        {"//@ stream s nonblockign", 3, 14, "Did you mean `nonblocking`?"},
        {"//@ let count = 2", 3, 9, "already defined on line 1"},
        {"//@ let a = b\n//@ let b = 1", 3, 13, "defined on line 4"},
        {"//@ let a = 1 / (count - 10)", 3, 15, "divides by zero"},
        {"//@ let a = 1 << 64", 3, 15, "64 bits"},
        {"//@ let a = static_cast<P>(1)", 3, 25, "a number's type"},
        {"//@ let a = HALF\n#define HALF (count / 2)", 3, 13, "cannot use the plan's `count`"},
        {"//@ let a = 12abc", 3, 13, "not a number"},
        {"//@ buffer float y[count - 10]", 3, 20, "comes to 0"},
        {"//@ buffer flaot y[4]", 3, 12, "\"flaot\" is undefined. Did you mean `float`?"},
        {"//@ buffer Piont y[4]\nstruct Point { float mass; };", 3, 12, "Did you mean `Point`?"},
        {"//@ buffer P y[4]\n//@ expect y.mas == 1\nstruct P { float mass, z; };", 4, 14,
         "Did you mean `mass`?"},
        {"//@ buffer float y[TILLE]\n#define TILE 4", 3, 20, "Did you mean `TILE`?"},
        {"//@ buffer float y[sm_cuont]", 3, 20, "Did you mean `sm_count`?"},
        {"//@ buffer float y[4] = randon()", 3, 25, "Did you mean `random`?"},
        {"//@ buffer float y[4] = fiel(\"y.npy\")", 3, 25, "Did you mean `file`?"},
        {"//@ launch k<<<covr(count), 1>>>(x, 1)", 3, 16, "Did you mean `cover`?"},
        {"//@ sync defualt", 3, 10, "Did you mean `default`?"},
        {"//@ record start\n//@ elapsed strat, start", 4, 13, "Did you mean `start`?"},
        {"//@ expect x ~= 1 withn 0.1", 3, 19, "Did you mean `within`?"},
        {"//@   end", 3, 7, "no `repeat` above"},
        {"//@ buffer y[4]", 3, 12, "a type and a name"},
        {"//@ buffer y int[4]", 3, 14, "name after its type, as in `float x[n]`, not `int`"},
        {"//@ buffer unsigned int[4]", 3, 21, "name after its type"},
        {"//@ buffer float y[4] = j", 3, 25, "\"j\" is undefined"},
        {"//@ expect x[0] == 1", 3, 13, "every element"},
        {"//@ expect x == 1 within 0.1", 3, 19, "`~=`"},
        {"//@ expect y == 1", 3, 12, "no buffer `y`"},
        {"//@ elapsed a, b", 3, 13, "`//@ record a`"},
        {"//@ repeat 2\n//@ sync", 3, 5, "`//@ end`"},
        {"//@ repeat 2000000\n//@ end", 3, 12, "1,000,000 lines"},
        {"//@ repeat 1000\n//@ repeat 1001\n//@ sync\n//@ end\n//@ end", 4, 12, "1,000,000 lines"},
        {"//@ options -use_fast_maths", 3, 13, "Did you mean `use_fast_math`?"},
        {"//@ options --create-pch=stolen", 3, 13, "not an option that a plan may give"},
        {"//@ options -Xptxas -o=stolen", 3, 21, "cannot take the value"},
    };
    g_autoptr(Session) session = session_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source =
            g_strconcat("//@ let count = 10\n//@ buffer float x[count]\n", cases[i].lines,
                        "\n__device__ void helper() {}\n__global__ void scale(float *x) {}\n__global__ void "
                        "k(float *x, int n) {}\n",
                        NULL);
        const Report *report = session_run(session, source);
        g_test_message("%s", cases[i].lines);
        g_assert_cmpint(assert_finding(report, "compile", cases[i].line, cases[i].message)->column, ==,
                        cases[i].column);
        EACH (Finding, finding, report->findings)
            g_assert_true(!finding_is_error(finding) || finding->line == cases[i].line);
        g_assert_cmpint(report->exit_status, ==, EXIT_USAGE);
        g_assert_false(report->ran);
        g_assert_cmpuint(report->kernels->len, ==, 2);
    }
}

TEST(spaced_mark, "/plan/a-blank-before-the-mark-gets-a-warning")
{
    g_autoptr(Report) report = compile_source("// @param x is let go\n// @copydoc f\n// @end\n/* @sync */\n"
                                              "//@ buffer int x[4]\n// @ expect x == 1\n");
    assert_finding(report, "plan", 6, "A plan line begins with `//@`");
    g_assert_cmpuint(report->findings->len, ==, 1);
    g_assert_cmpint(report->exit_status, ==, EXIT_CLEAN);
}

#define TWO_LAUNCHES                                                                          \
    "#define TILE 4\n//@ let n = 100\n//@ launch k<<<cover(n), TILE>>>()\n//@ launch k<<<1, " \
    "2>>>()\n__global__ void k() {}\n"

TEST(overrides, "/plan/the-command-line-changes-launches")
{
    g_autoptr(Report) set =
        report_for((Request){.source = TWO_LAUNCHES, .settings = (char *[]){"TILE=8", "n=2 * 400", NULL}});
    assert_clean(set);
    g_assert_cmpint(ITEM(Launch, set->launches, 0)->grid.x, ==, 100);
    g_autoptr(Report) one = report_for((Request){
        .source = TWO_LAUNCHES, .block = "16x8", .stream = "side", .shared = "block.x * 4", .line = 4});
    assert_clean(one);
    g_assert_cmpint(ITEM(Launch, one->launches, 0)->block.x, ==, 4);
    g_assert_cmpint(ITEM(Launch, one->launches, 1)->block.y, ==, 8);
    g_assert_cmpint(ITEM(Launch, one->launches, 1)->shared, ==, 64);
    g_assert_cmpstr(ITEM(Launch, one->launches, 1)->stream, ==, "side");
}

TEST(bad_overrides, "/plan/a-bad-override-is-bad-usage")
{
    const struct {
        Request request;
        const char *message;
    } cases[] = {
        {{.settings = (char *[]){"WIDTH=8", NULL}}, "nothing uses"},
        {{.settings = (char *[]){"TILE=8 /* eight", NULL}}, "would take the next line"},
        {{.settings = (char *[]){"TILE=8\\ ", NULL}}, "would take the next line"},
        {{.settings = (char *[]){"TILE=R\"(", NULL}}, "would take the next line"},
        {{.block = "16 +"}, "--block 16 +: Expected a number"},
        {{.block = "16", .line = 2}, "not a `//@ launch`"},
        {{.arch = "sm_13"}, "sm_13 is not an architecture"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Request request = cases[i].request;
        request.source = TWO_LAUNCHES;
        g_autoptr(Report) report = report_for(request);
        assert_finding(report, "usage", 0, cases[i].message);
        g_assert_cmpint(report->exit_status, ==, EXIT_USAGE);
    }
}
