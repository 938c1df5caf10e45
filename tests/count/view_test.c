#include <locale.h>

#include "tests/support/session.h"
#include "tui/view/counters.h"
#include "tui/view/warp.h"

// One step in which each lane reads `bytes` at the element that `element_of` gives, or sits out if that is
// -1.
static WarpTrace *trace_of(TrafficKind kind, int bytes, int (*element_of)(int lane))
{
    WarpAccess *access = warp_access_new();
    *access = (WarpAccess){kind, bytes, 0, access->addresses, g_strdup("a"), 1024, .element_bytes = bytes};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        double address = 1024 + element_of(lane) * bytes;
        g_array_append_val(access->addresses, address);
        access->lanes |= (int64_t)(element_of(lane) >= 0) << lane;
    }
    WarpStep *step = warp_step_new();
    *step = (WarpStep){1, 1, 7, access->lanes, UINT32_MAX, .accesses = step->accesses};
    g_ptr_array_add(step->accesses, access);
    WarpTrace *trace = warp_trace_new();
    trace->step_count = 1;
    g_ptr_array_add(trace->steps, step);
    return trace;
}

static char *drawing(TrafficKind kind, int bytes, int (*element_of)(int lane), int width, int height)
{
    g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    g_autoptr(WarpTrace) trace = trace_of(kind, bytes, element_of);
    g_autoptr(Sheet) sheet = sheet_new(width);
    describe_warp_step(sheet, trace, 0, NULL, height);
    EACH (Row, row, sheet->rows)
        g_assert_cmpint(row->width, <=, width);
    return sheet_text(sheet);
}

static int shifted(int lane)
{
    return lane + 1;
}

static int pairs_in_one_bank(int lane)
{
    return lane < 6 ? lane / 2 * 32 + 1 : -1;
}

static int far_apart(int lane)
{
    return lane * 100003;
}

TEST(sectors, "/view/a-shifted-row-is-drawn-over-five-sectors")
{
    g_autofree char *text = drawing(GLOBAL_LOADS, 4, shifted, 80, 30);
    assert_contains(text, "reads a[1 … 32]  global  ! 5 sectors, not 4");
    assert_contains(text, "lane  0-6      7-14     15-22    23-30    31\n"
                          "bytes ░███████ ████████ ████████ ████████ █░░░░░░░\n"
                          "from  [0]      [8]      [16]     [24]     [32]\n");
}

TEST(banks, "/view/a-conflict-is-a-column-of-lanes")
{
    g_autofree char *text = drawing(SHARED_LOADS, 4, pairs_in_one_bank, 110, 30);
    assert_contains(text, "! 3 passes, not 1: bank conflict");
    assert_contains(text, " 1st   ·  0+ ·");
    assert_contains(text, " 2nd   ·  2+ ·");
    assert_contains(text, " 3rd   ·  4+ ·");
    assert_contains(text, "a[]      1  1 33 33 65 65  ·");
}

TEST(any_size, "/view/a-warp-is-drawn-at-any-size")
{
    for (TrafficKind kind = 0; kind < TRAFFIC_KINDS; kind++)
        for (int bytes = 1; bytes <= SECTOR_BYTES; bytes *= 2)
            for (int width = 1; width < 200; width += 1 + width / 3)
                g_free(drawing(kind, bytes, width % 2 ? far_apart : pairs_in_one_bank, width, width / 4));
}

static char *counts_of_lesson(const char *name, guint launch)
{
    g_autofree char *path = g_strdup_printf("snippets/course/%s.cu", name), *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    g_autoptr(Report) report = report_for((Request){ACTION_CHECK, .source = source, .device = "cpu"});
    g_autoptr(Sheet) sheet = sheet_new(200);
    describe_counts(sheet, item_at(report->counters, launch), source);
    return sheet_text(sheet);
}

TEST(lessons, "/view/the-slow-kernel-of-a-lesson-is-pointed-out-and-its-cure-is-not")
{
    static const struct {
        const char *lesson;
        guint launch;
        const char *verdict;
    } cases[] = {
        {"07-transpose", 0, "global stores take 32 sectors each, where 4 would do"},
        {"07-transpose", 1, "No line wastes"},
        {"08-bank_conflicts", 0, "shared loads take 32 passes each, where 1 would do"},
        {"08-bank_conflicts", 1, "No line wastes"},
        {"09-divergence", 0, "runs with 16 of 32 lanes"},
        {"09-divergence", 1, "No line wastes"},
        {"10-reduce_atomic", 0, "Lanes at one address take turns"},
        {"12-reduce_halves", 0, "No line wastes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = counts_of_lesson(cases[i].lesson, cases[i].launch);
        assert_contains(text, cases[i].verdict);
    }
}
