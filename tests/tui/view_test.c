#include "tests/support/test.h"
#include "tui/view/describe.h"

#include <locale.h>
#include <math.h>

static Sheet *sheet_in_utf8(int width)
{
    g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    return sheet_new(width);
}

static Report *report_on(const char *device_kind)
{
    Report *report = report_new();
    report->device.kind = g_strdup(device_kind);
    return report;
}

// Appends a copy, so that the record can be a literal.
#define ADD(list, prefix, ...) g_ptr_array_add(list, record_copy(&prefix##_type, &__VA_ARGS__))

static BufferInfo *add_buffer(Report *report, const char *name, const char *type, double rows, double columns)
{
    BufferInfo *buffer = buffer_info_new();
    buffer->name = g_strdup(name);
    buffer->type = g_strdup(type);
    buffer->count = (int64_t)(rows * MAX(columns, 1));
    g_array_append_vals(buffer->shape, ((double[]){rows, columns}), columns ? 2 : 1);
    g_ptr_array_add(report->buffers, buffer);
    return buffer;
}

static void assert_sheet_is(const Sheet *sheet, const char *expected)
{
    g_autofree char *text = sheet_text(sheet);
    g_assert_cmpstr(text, ==, expected);
}

TEST(controls, "/view/no-control-character-gets-through")
{
    g_autoptr(Sheet) sheet = sheet_in_utf8(80);
    row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s", "\033[2J\r\x7F\x9B\xC2\x9B\xE2\x80\x8F\xE9\t漢");
    assert_sheet_is(sheet, "␛[2J␍␡���é  漢\n");
    g_assert_cmpint(sheet_last(sheet)->width, ==, 14);
}

TEST(wrapping, "/view/prose-breaks-between-words-and-within-long-ones")
{
    g_autoptr(Sheet) sheet = sheet_in_utf8(10);
    sheet_row(sheet, 0);
    sheet_prose(sheet, STYLE_PLAIN, 2, "one two three 漢字漢字漢字\nend");
    assert_sheet_is(sheet, "one two\n  three\n  漢字漢字\n  漢字\n  end\n");
}

TEST(timings, "/view/timings-have-lanes-fold-repeats-and-compare")
{
    g_autoptr(Report) report = report_on("gpu"), before = report_on("gpu");
    ADD(report->timeline, operation, (Operation){3, "copy", "d <- h", "a", 0, 2, 0});
    ADD(report->timeline, operation, (Operation){4, "launch", "k", "b", 1, 2, 0});
    ADD(report->timeline, operation, (Operation){4, "launch", "k", "b", 3, 4, 0});
    ADD(before->timeline, operation, (Operation){9, "launch", "k", "b", 0, 3, 0});
    g_autoptr(Sheet) sheet = sheet_in_utf8(34);
    describe_timings(sheet, report, before);
    assert_sheet_is(sheet, "a▕▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒                \n"
                           "b▕        ▇▇▇▇▇▇▇▇        ▇▇▇▇▇▇▇▇\n"
                           "  0                         4.0 ms\n"
                           "▒ copy d <- h  2.0 ms\n"
                           "▇ k  1.0 ms  ×2 = 2.0 ms\n"
                           "  3.0× faster  was 3.0 ms\n");
}

TEST(cpu_timings, "/view/every-time-on-the-cpu-device-says-so")
{
    g_autoptr(Report) report = report_on("cpu"), before = report_on("cpu");
    ADD(report->elapsed, elapsed, (Elapsed){5, 2, "a", "b"});
    ADD(report->timeline, operation, (Operation){4, "copy", "d <- h", "s", 0, 1, 64});
    ADD(report->timeline, operation, (Operation){4, "copy", "d <- h", "s", 1, 2, 64});
    ADD(before->elapsed, elapsed, (Elapsed){5, 9, "a", "b"});
    g_autoptr(Sheet) sheet = sheet_in_utf8(60);
    describe_timings(sheet, report, before);
    g_autofree char *text = sheet_text(sheet);
    assert_contains(text, "elapsed a → b  2.0 ms CPU");
    g_assert_false(g_regex_match_simple("\\d ms(?! CPU)|GB/s", text, 0, 0));
}

TEST(results, "/view/results-put-a-failed-expect-first")
{
    g_autoptr(Report) report = report_on("gpu");
    add_buffer(report, "x", "int", 9, 0)->unwritten = 9;
    BufferInfo *y = add_buffer(report, "y", "float", 2, 2);
    y->min = g_strdup("0");
    y->max = g_strdup("3");
    y->mean = 1.5;
    y->first = g_strsplit("0 nan", " ", -1);
    g_array_append_vals(y->plot, ((double[]){0, NAN, 3}), 3);
    y->compared = true;
    y->changed = 2;
    y->nan = y->first_changed = 1;
    g_autoptr(GPtrArray) mismatches = g_ptr_array_new_with_free_func(mismatch_type.free);
    ADD(mismatches, mismatch, (Mismatch){3, "y[1][1]", "3", "4"});
    ADD(report->expects, expectation, (Expectation){7, false, "y", 4, 1, mismatches});
    g_autoptr(Sheet) sheet = sheet_in_utf8(44);
    describe_buffers(sheet, report);
    assert_sheet_is(sheet, "y float[2][2]  ✗ 1 of 4 wrong  (line 7)\n"
                           "  y[1][1] is 3, not 4\n"
                           "  0  nan …\n"
                           "  1 NaN  min 0  max 3  mean 1.5  ▁·█\n"
                           "  2 changed, from [1]\n"
                           "x int[9]\n"
                           "  9 never written\n");
}
