#include "runtime/source/axes.h"
#include "tests/support/screen.h"
#include "tests/support/session.h"
#include "tests/support/shell.h"
#include "tui/view/timing.h"

// With STEP at 2 it does half the work, and is wrong.
#define SCALE                                                                                            \
    "//@ let unroll = 1\n"                                                                               \
    "//@ buffer float y[4096] = i\n"                                                                     \
    "//@ launch scale<unroll><<<4, 64>>>(y, 4096)\n"                                                     \
    "//@ expect y == 2 * i\n"                                                                            \
    "#define STEP 1\n"                                                                                   \
    "template <int U> __global__ void scale(float *y, int n) {\n"                                        \
    "  _Pragma(\"unroll U\")\n"                                                                          \
    "  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += STEP * gridDim.x * blockDim.x)\n" \
    "    y[i] *= 2;\n"                                                                                   \
    "}\n"

static char *points_of(char *axis, char *second)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GPtrArray) points =
        axes_points(&(Request){.source = "", .axes = (char *[]){axis, second, NULL}}, findings);
    if (!points)
        return g_strdup(ITEM(Finding, findings, 0)->message);
    GString *text = g_string_new(NULL);
    EACH (void, point, points)
        for (GStrv setting = point; *setting; setting++)
            g_string_append_printf(text, "%s%s", strchr(*setting, '=') + 1, setting[1] ? "/" : ";");
    return g_string_free(text, FALSE);
}

TEST(axes, "/sweep/values-are-lists-and-ranges-and-axes-cross")
{
    static const struct {
        char *axis, *second;
        const char *expected;
    } cases[] = {
        {"n=1..3,7", NULL, "1;2;3;7;"},
        {"block=32..100+32", NULL, "32;64;96;"},
        {"block=8..70x2, 16x16", NULL, "8;16;32;64;16x16;"},
        {"grid=cover(w, h),2", "T=float,double", "cover(w, h)/float;cover(w, h)/double;2/float;2/double;"},
        {"n=0..8x2", NULL, "has to rise"},
        {"n=1..8+0", NULL, "has to rise"},
        {"n=1..x", NULL, "a range is written"},
        {"n=1,,2", NULL, "a value is missing"},
        {"n=1..999999999999", NULL, "4096 points at most"},
        {"n=1..100", "m=1..100", "4096 points at most"},
        {"n=1", "n=2", "swept already"},
        {"maxrregcount=32,300", NULL, "from 1 to 255"},
        {"64", NULL, "NAME=VALUES"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *points = points_of(cases[i].axis, cases[i].second);
        if (g_str_has_suffix(cases[i].expected, ";"))
            g_assert_cmpstr(points, ==, cases[i].expected);
        assert_contains(points, cases[i].expected);
    }
}

TEST(wrong_cannot_win, "/both/sweep/a-wrong-point-cannot-win-and-a-refused-one-says-why")
{
    g_autoptr(Report) report =
        report_for((Request){.action = ACTION_SWEEP,
                             .source = SCALE,
                             .axes = (char *[]){"STEP=2,1,oops", "unroll=1,4", "block=64,2048", NULL}});
    g_assert_cmpint(report->exit_status, ==, EXIT_CLEAN);
    g_assert_cmpuint(report->sweep->len, ==, 12);
    for (guint i = 0; i < 12; i++)
        g_assert_cmpint(ITEM(SweepPoint, report->sweep, i)->passed, ==, i == 4 || i == 6);
    assert_contains(ITEM(SweepPoint, report->sweep, 0)->problem, "y[256]");
    assert_contains(ITEM(SweepPoint, report->sweep, 5)->problem, "1024");
    assert_contains(ITEM(SweepPoint, report->sweep, 8)->problem, "oops");
    const SweepPoint *best = sweep_best(report->sweep);
    g_assert_cmpstr(best->settings[0], ==, "STEP=1");
    g_assert_cmpint(best->registers, >, 0);
    g_assert_cmpfloat(best->occupancy, >, 0);
    g_assert_cmpint(best->ms > 0, ==, !g_str_equal(test_device(), "cpu"));
    g_assert_cmpfloat(sweep_point_cost(best), >, 0);
}

TEST(register_limit, "/both/sweep/a-register-limit-replaces-the-plans")
{
    test_write("many.cu",
               "//@ options -maxrregcount=40\n//@ buffer float y[4096] = 1\n//@ launch k<<<1, 32>>>(y)\n"
               "__global__ void k(float *y) {\n  float r[48];\n  y += threadIdx.x;\n"
               "  for (int i = 0; i < 48; i++) r[i] = y[32 * i];\n  __syncthreads();\n"
               "  for (int i = 0; i < 48; i++) y[32 * i] = r[47 - i];\n}\n");
    g_autofree char *text = shell("warpbox sweep many.cu --maxrregcount 24,128 --json", 0);
    json_auto_t *json = json_loads(text, 0, NULL);
    int limit, few, many, spills, no_spills;
    g_assert_cmpint(json_unpack(json, "{s[{s{si}sisi}{sisi}!]}", "sweep", "settings", "maxrregcount", &limit,
                                "registers", &few, "spills", &spills, "registers", &many, "spills",
                                &no_spills),
                    ==, 0);
    g_assert_true(limit == 24 && few == 24 && spills > 0 && many > 48 && no_spills == 0);
    assert_contains(text, "Nothing checks the results");
}

TEST(stopping, "/both/sweep/a-stop-keeps-the-points-so-far")
{
    g_autoptr(Session) session = session_new();
    session_submit(
        session,
        (Request){.action = ACTION_SWEEP,
                  .axes = (char *[]){"n=1,2,1000000000,3", NULL},
                  .source =
                      "//@ let n = 1\n//@ launch k<<<1, 1>>>()\n//@ sleep n\n__global__ void k() {}\n"});
    session_wait_for_activity(session, "n=1000000000");
    client_stop(session_client(session));
    const Report *report = session_wait(session, STAGE_DONE);
    g_assert_cmpuint(report->sweep->len, ==, 2);
    assert_finding(report, "timeout", 0, "stopped after 2 of 4");
    assert_clean(session_run(session, SCALE));
}

TEST(command_line, "/both/sweep/the-command-prints-a-chart-or-csv")
{
    test_write("scale.cu", SCALE);
    assert_prints("warpbox sweep scale.cu --set STEP=1,2", 0, "best: STEP=1");
    assert_prints("warpbox sweep scale.cu --csv | wc -l", 0, "33");
    assert_prints("warpbox sweep scale.cu --set STEP=2,3", 1, "No point has passed");
    assert_prints("warpbox sweep scale.cu --set STPE=1,2", 2, "there is no let STPE");
    assert_prints("warpbox run scale.cu --csv 2>&1", 2, "--csv goes with sweep");
}

TEST(csv, "/sweep/csv-keeps-text-as-text")
{
    g_autoptr(Report) report = report_new();
    SweepPoint *point = sweep_point_new();
    point->settings = g_strsplit("a==1+2 b=-3", " ", -1);
    point->problem = g_strdup("\"x\", y\n\033");
    g_ptr_array_add(report->sweep, point);
    g_autofree char *csv = sweep_as_csv(report);
    g_assert_cmpstr(csv, ==,
                    "a,b,ms,low_ms,high_ms,registers,spills,occupancy,passed,problem\n'=1+2,-3,,,,0,0,0,"
                    "false,\"\"\"x\"\", y␊␛\"\n");
}
