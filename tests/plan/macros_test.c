#include "tests/support/session.h"

#define CEIL_DIV "#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n"
#define KERNEL "__global__ void k() {}\n"

TEST(macro_values, "/both/plan/sizes-call-macros-as-the-preprocessor-would")
{
    static const struct {
        const char *macros, *grid;
        int x, y;
    } cases[] = {
        {CEIL_DIV, "CEIL_DIV(n, 32)", 4, 1},
        {CEIL_DIV, "CEIL_DIV(CEIL_DIV(n, 3), block.x)", 5, 1},
        {CEIL_DIV CEIL_DIV "#define TILE 16\n#define UP(a) /* why */ \\\n CEIL_DIV(a, TILE) * TILE\n",
         "UP(n)", 112, 1},
        {"#include \"sizes.h\"\n", "GRID(n, min(n, 7))", 50, 7},
        {"#define SQUARE(a) a*a\n", "SQUARE(n + 1)", 201, 1},
        {"#define MINUS(a) 1-a\n", "MINUS(-n)", 101, 1},
        {"#define WIDTH(b) b.x\n", "WIDTH(block)", 8, 1},
        {"#define SWAP(a, n) (n - a)\n", "SWAP(n, 103)", 3, 1},
        {"#define GRID(a) cover(a)\n", "GRID(n)", 13, 1},
        {"#define max(a, b) ({ auto c = a; c > b ? c : b; })\n", "max(n, 2)", 100, 1},
    };
    write_beside("sizes.h", "#ifndef GRID\n#define GRID(w, h) dim3((w) / 2, h)\n#endif\n", -1);
    g_autoptr(Session) session = session_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("%s//@ let n = 100\n//@ launch k<<<%s, 8>>>()\n" KERNEL,
                                                  cases[i].macros, cases[i].grid);
        const Report *report = session_run(session, source);
        assert_clean(report);
        g_assert_cmpint(ITEM(Launch, report->launches, 0)->grid.x, ==, cases[i].x);
        g_assert_cmpint(ITEM(Launch, report->launches, 0)->grid.y, ==, cases[i].y);
    }
}

TEST(macro_overrides, "/both/plan/a-setting-reaches-a-macro-and-may-call-one")
{
    g_autoptr(Report) report = report_for(
        (Request){ACTION_RUN, .block = "CEIL_DIV(n, 100)", .settings = (char *[]){"n=1001", "TILE=8", NULL},
                  .source = CEIL_DIV
                  "#define TILE 4\n//@ let n = 1\n//@ launch k<<<CEIL_DIV(n, TILE), 1>>>()\n" KERNEL});
    assert_clean(report);
    g_assert_cmpint(ITEM(Launch, report->launches, 0)->grid.x, ==, 126);
    g_assert_cmpint(ITEM(Launch, report->launches, 0)->block.x, ==, 11);
}

TEST(macro_mistakes, "/plan/a-macro-that-cannot-be-followed-is-named")
{
    static const struct {
        const char *macros, *message;
    } cases[] = {
        {"#if 1\n#define F(a) 1\n#else\n#define F(a) 2\n#endif\n", "knows no `F`"},
        {"#define F(a) 1\n#undef F\n", "knows no `F`"},
        {"//@ options -DF=abs\n#ifndef F\n#define F(a) 1\n#endif\n", "knows no `F`"},
        {"#define F(a, b) 1\n", "not the arguments that `F(a, b)` takes"},
        {"#define F(a) F(a)\n", "calls itself"},
        {"#define G(a) a+a+a+a+a+a+a+a\n#define H(a) G(G(G(G(a))))\n#define F(a) H(H(H(a)))\n",
         "expands to too much"},
        {"#define F(a) a +\n", "This expands to `3 +`. Expected a number"},
        {"#define F(a) (8 / (a - 3))\n", "divides by zero"},
        {"#define F(a) min(a)\n", "`min` takes two arguments"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strconcat("//@ launch k<<<F(3), 1>>>()\n" KERNEL, cases[i].macros, NULL);
        g_autoptr(Report) report = compile_source(source);
        g_assert_cmpint(assert_finding(report, "compile", 1, cases[i].message)->column, ==, 16);
    }
}
