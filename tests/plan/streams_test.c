#include "tests/support/session.h"

// Long enough on either device for overlap to be plain.
#define BUSY                                                                                                \
    "__global__ void busy(float *x) { float v = *x; for (int i = 0; i < 1000000; i++) v = v * 0.999f + 1; " \
    "*x = v; }\n//@ buffer float x[8] = 0\n"

static bool overlap(const Report *report, guint first, guint second)
{
    const Operation *a = ITEM(Operation, report->timeline, first),
                    *b = ITEM(Operation, report->timeline, second);
    return MIN(a->end_ms, b->end_ms) - MAX(a->start_ms, b->start_ms) >
           0.25 * MIN(a->end_ms - a->start_ms, b->end_ms - b->start_ms);
}

TEST(ordering, "/both/streams/the-timeline-shows-cudas-ordering")
{
    g_autoptr(Report) report =
        run_source(BUSY "//@ stream a\n//@ stream b\n//@ stream free nonblocking\n"
                        "//@ launch busy<<<1, 1, 0, a>>>(x)\n//@ launch busy<<<1, 1, 0, b>>>(x + 1)\n"
                        "//@ launch busy<<<1, 1>>>(x + 2)\n//@ launch busy<<<1, 1, 0, free>>>(x + 3)\n"
                        "//@ launch busy<<<1, 1, 0, a>>>(x + 4)\n//@ record done on a\n//@ wait done on "
                        "b\n//@ launch busy<<<1, 1, 0, b>>>(x + 5)\n");
    assert_clean(report);
    g_assert_true(overlap(report, 0, 1));
    g_assert_false(overlap(report, 1, 2));
    g_assert_true(overlap(report, 0, 3));
    g_assert_false(overlap(report, 2, 4));
    g_assert_false(overlap(report, 4, 5));
    g_assert_cmpstr(ITEM(Operation, report->timeline, 3)->stream, ==, "free");
}

TEST(elapsed, "/both/streams/elapsed-spans-what-lies-between-its-events")
{
    g_autoptr(Report) report = run_source(BUSY "//@ repeat 2\n//@ record start\n//@ launch busy<<<1, "
                                               "1>>>(x)\n//@ record stop\n//@ elapsed start, stop\n//@ end\n"
                                               "//@ sleep 30\n//@ record later\n//@ elapsed stop, later\n");
    assert_clean(report);
    g_assert_cmpfloat(ITEM(Launch, report->launches, 1)->ms, >, 0.5);
    g_assert_cmpfloat(ITEM(Elapsed, report->elapsed, 1)->ms, >=, ITEM(Launch, report->launches, 1)->ms);
    g_assert_cmpfloat(ITEM(Elapsed, report->elapsed, 2)->ms, >=, 30);
}

TEST(repeats, "/both/streams/a-repeat-passes-its-counter")
{
    g_autoptr(Report) report =
        run_source("//@ buffer int x[3000]\n//@ stream s[3]\n//@ repeat 3 as part\n//@ repeat 1000 as k\n//@ "
                   "let at = part * 1000 + k\n"
                   "//@ launch set<<<1, 1, 0, s[part]>>>(x + at, at)\n//@ end\n//@ end\n//@ expect x == "
                   "i\n__global__ void set(int *x, int to) { *x = to; }");
    assert_clean(report);
    g_assert_cmpuint(report->launches->len, ==, 3000);
    g_assert_cmpstr(ITEM(Launch, report->launches, 2999)->stream, ==, "s[2]");
}
