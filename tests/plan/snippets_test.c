#include "tests/support/lessons.h"
#include "tui/files/snippets.h"

static const Report *run_edited(Session *session, const char *name, const char *before, const char *after)
{
    g_autofree char *text = lesson_text(name, before, after);
    g_test_message("%s %s", name, before ? after : "");
    // A GPU that is asked for by number refuses code for another.
    session_submit(session, (Request){ACTION_RUN, .source = text,
                                      .device = strstr(text, "@ options -arch") ? "auto" : NULL});
    return session_wait(session, STAGE_DONE);
}

static void assert_has_finding(const Report *report, const char *kind, const char *part)
{
    int line = 0;
    EACH (Finding, finding, report->findings)
        if (g_str_equal(finding->kind, kind) && strstr(finding->message, part))
            line = finding->line;
    assert_finding(report, kind, line, part);
}

static void check_group(const char *group)
{
    g_autoptr(Session) session = session_new();
    int count = 0;
    EACH (Snippet, snippet, snippets()) {
        if (!g_str_equal(snippet->group, group))
            continue;
        count++;
        const Fault *fault = lesson_fault(snippet->name);
        const Report *report = run_edited(session, snippet->name, NULL, NULL);
        if (fault) {
            // A GPU says nothing of a texture that is read the wrong way.
            if (!g_str_equal(fault->kind, "texture") || g_str_equal(test_device(), "cpu"))
                assert_has_finding(report, fault->kind, fault->message);
            report = run_edited(session, snippet->name, fault->before, fault->after);
        }
        assert_clean(report);
        g_assert_true(report->expects->len || report->output->len);
    }
    g_assert_cmpint(count, >=, 8);
}

TEST(course, "/both/snippets/the-course-runs-clean")
{
    check_group("course");
}

TEST(forum, "/both/snippets/forum-faults-show-and-their-cures-work")
{
    check_group("forum");
}

TEST(exercises, "/both/snippets/exercises-fail-until-they-are-solved")
{
    check_group("exercises");
}

TEST(form, "/snippets/each-names-itself-and-fits-the-source-pane")
{
    EACH (Snippet, snippet, snippets()) {
        g_autofree char *opening = g_strdup_printf("// %s: %s\n// ", snippet->name, snippet->summary);
        g_assert_true(g_str_has_prefix(snippet->text, opening));
        g_assert_true(snippet_named(snippet->name) == snippet);
        g_auto(GStrv) lines = g_strsplit(snippet->text, "\n", -1);
        g_assert_cmpuint(g_strv_length(lines), <=, 42);
        for (GStrv line = lines; *line; line++)
            if (strlen(*line) > 70)
                g_error("%s has a line over 70 columns: %s", snippet->name, *line);
    }
}

TEST(claims, "/both/snippets/show-what-their-opening-lines-say")
{
    g_autoptr(Session) session = session_new();
    const Report *report = run_edited(session, "hello", NULL, NULL);
    assert_contains(report->output->str, "thread 3 of block 1 is number 7\n");

    assert_contains(run_edited(session, "stale_memory", NULL, NULL)->output->str, "2048: 12 squared is 144");
    g_assert_null(strstr(run_edited(session, "texture_fetch", NULL, NULL)->output->str, "20 30"));
    assert_contains(run_edited(session, "texture_fetch", "= tex1D<", "= tex1Dfetch<")->output->str,
                    "10 20 30 40");

    report = run_edited(session, "occupancy", NULL, NULL);
    const Occupancy *full = &ITEM(Launch, report->launches, 0)->occupancy;
    const Occupancy *starved = &ITEM(Launch, report->launches, 1)->occupancy;
    g_assert_cmpfloat(starved->percent, <=, full->percent / 2);
    g_assert_cmpstr(starved->limited_by[0], ==, "shared");

    report = run_edited(session, "spills", NULL, NULL);
    double bounded = ITEM(Launch, report->launches, 0)->occupancy.percent;
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->spill_stores, >, 0);
    report = run_edited(session, "spills", "define BLOCKS 4", "define BLOCKS 1");
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->spill_stores, ==, 0);
    g_assert_cmpfloat(ITEM(Launch, report->launches, 0)->occupancy.percent, <, bounded);

    report = run_edited(session, "overlap", NULL, NULL);
    g_assert_cmpuint(report->timeline->len, ==, 12);
    g_assert_cmpstr(ITEM(Launch, report->launches, 3)->stream, ==, "s[3]");

    g_assert_cmpstr(buffer_named(run_edited(session, "mandelbrot", NULL, NULL), "out")->max, ==, "64");
    g_assert_cmpstr(buffer_named(run_edited(session, "any_length", NULL, NULL), "spare")->max, ==, "93");
    report = run_edited(session, "histogram", NULL, NULL);
    g_assert_cmpfloat(buffer_named(report, "b")->mean * 64, ==, (double)buffer_named(report, "x")->count);
}

TEST(things_to_try, "/both/snippets/go-wrong-where-they-say-that-they-will")
{
    static const Fault tries[] = {
        {"saxpy", "out-of-bounds", "y[1000]", "    if (i < n)\n", ""},
        {"any_length", "expect", "never written", "(n + threads - 1) / threads", "n / threads"},
        {"reduce_atomic", "expect", "total[0]", "atomicAdd(total, x[i])", "*total += x[i]"},
        {"scan", "expect", "x[256] is 1", "//@ launch add_earlier", "//"},
        {"empty_grid", "expect", "x[768] was never written", "let n = 100", "let n = 1000"},
    };
    g_autoptr(Session) session = session_new();
    for (const Fault *try = tries; try < tries + G_N_ELEMENTS(tries); try++)
        assert_has_finding(run_edited(session, try->name, try->before, try->after), try->kind, try->message);
}

// The CPU device works __sinf out in full.
TEST(fast_sine, "/gpu/snippets/the-fast-sine-loses-digits-far-from-zero")
{
    g_autoptr(Session) session = session_new();
    const Report *report = run_edited(session, "float_speed", "reach = 3.0", "reach = 100000");
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    assert_has_finding(report, "expect", "fast[");
}
