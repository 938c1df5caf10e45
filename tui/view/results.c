#include "runtime/report/wording.h"
#include "runtime/results/values.h"
#include "tui/view/describe.h"

#include <math.h>

enum { SMALLEST_PLOT = 6, LARGEST_PLOT = 32, FAILURES_SHOWN = 3 };

static int expectations_of(const Report *report, const BufferInfo *buffer, bool passed)
{
    int count = 0;
    EACH (Expectation, expectation, report->expects)
        count += expectation->passed == passed && g_strcmp0(expectation->buffer, buffer->name) == 0;
    return count;
}

static void describe_failure(Sheet *sheet, const Expectation *expectation)
{
    sheet_phrase(sheet, STYLE_ERROR, "✗ %s of %s wrong", grouped(expectation->failed).text,
                 grouped(expectation->checked).text);
    if (sheet_last(sheet)->width + text_width("  (line 100)") <= sheet->width)
        sheet_phrase(sheet, STYLE_FAINT, "(line %d)", expectation->line);
    EACH (Mismatch, mismatch, expectation->mismatches) {
        sheet_row(sheet, 2);
        if (g_strcmp0(mismatch->got, UNWRITTEN_TEXT) == 0)
            sheet_phrase(sheet, STYLE_PLAIN, "%s " UNWRITTEN_TEXT, mismatch->element);
        else
            sheet_phrase(sheet, STYLE_PLAIN, "%s is %s, not %s", mismatch->element, mismatch->got,
                         mismatch->want);
    }
}

static void describe_heading(Sheet *sheet, const Report *report, const BufferInfo *buffer)
{
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_STRONG, "%s ", buffer->name);
    row_add(row, STYLE_TYPE, "%s", buffer->type);
    for (guint i = 0; i < buffer->shape->len; i++)
        row_add(row, STYLE_PLAIN, "[%.0f]", g_array_index(buffer->shape, double, i));
    if (buffer->memory && !g_str_equal(buffer->memory, "device"))
        sheet_phrase(sheet, STYLE_FAINT, "%s", buffer->memory);
    if (expectations_of(report, buffer, false)) {
        int shown = 0;
        EACH (Expectation, expectation, report->expects) {
            if (expectation->passed || g_strcmp0(expectation->buffer, buffer->name) != 0 ||
                shown == FAILURES_SHOWN)
                continue;
            if (shown++)
                sheet_row(sheet, 2);
            describe_failure(sheet, expectation);
        }
    } else if (expectations_of(report, buffer, true)) {
        bool has_room = sheet_last(sheet)->width + text_width("  ✓ as expected") <= sheet->width;
        sheet_phrase(sheet, STYLE_GOOD, has_room ? "✓ as expected" : "✓ passed");
    }
}

static void describe_first_values(Sheet *sheet, const BufferInfo *buffer)
{
    if (!buffer->first || !*buffer->first || buffer->unwritten == buffer->count)
        return;
    Row *row = sheet_row(sheet, 0);
    int shown = 0;
    for (GStrv value = buffer->first; *value; value++, shown++) {
        bool unwritten = g_str_equal(*value, UNWRITTEN_TEXT);
        const char *text = unwritten ? "·" : *value;
        if (shown && row->width + text_width(text) + text_width("   …") > sheet->width)
            break;
        row_add(row, unwritten ? STYLE_WARNING : STYLE_PLAIN, "  %s", text);
    }
    if (shown < buffer->count)
        row_add(row, STYLE_FAINT, " …");
}

// From min to max, so that the ripple in the means of even data does not look like a shape. Returns false
// if the plot is flat or empty.
static bool plot_range(const BufferInfo *buffer, double *low, double *high)
{
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < buffer->plot->len; i++) {
        double value = g_array_index(buffer->plot, double, i);
        least = isfinite(value) ? MIN(least, value) : least;
        most = isfinite(value) ? MAX(most, value) : most;
    }
    *low = buffer->min ? g_ascii_strtod(buffer->min, NULL) : NAN;
    *high = buffer->max ? g_ascii_strtod(buffer->max, NULL) : NAN;
    *low = isfinite(*low) ? *low : least;
    *high = isfinite(*high) ? *high : most;
    return least <= most && *low < *high;
}

static void describe_small_plot(Sheet *sheet, const BufferInfo *buffer)
{
    Bars bars = {.values = buffer->plot, .height = 1};
    if (!plot_range(buffer, &bars.low, &bars.high))
        return;
    Row *row = sheet_last(sheet);
    if (row->width + 2 + SMALLEST_PLOT > sheet->width)
        row = sheet_row(sheet, 0);
    row_pad(row, row->width + 2);
    bars.columns = MIN((int)buffer->plot->len, MIN(sheet->width - row->width, LARGEST_PLOT));
    row_add_bars(row, STYLE_ACCENT, bars, 0);
}

static void describe_figures(Sheet *sheet, const BufferInfo *buffer, bool with_plot)
{
    sheet_row(sheet, 2);
    if (buffer->unwritten)
        sheet_phrase(sheet, STYLE_WARNING, "%s never written", grouped(buffer->unwritten).text);
    if (buffer->nan)
        sheet_phrase(sheet, STYLE_WARNING, "%s NaN", grouped(buffer->nan).text);
    if (buffer->min && buffer->max) {
        sheet_phrase(sheet, STYLE_PLAIN, "min %s", buffer->min);
        sheet_phrase(sheet, STYLE_PLAIN, "max %s", buffer->max);
        sheet_phrase(sheet, STYLE_PLAIN, "mean %.7g", buffer->mean);
        if (with_plot)
            describe_small_plot(sheet, buffer);
    }
    if (buffer->compared && buffer->changed)
        sheet_phrase(sheet, STYLE_CHANGED, "%s changed, from [%" G_GINT64_FORMAT "]",
                     grouped(buffer->changed).text, buffer->first_changed);
    else if (buffer->compared)
        sheet_phrase(sheet, STYLE_FAINT, "unchanged");
    if (sheet_last(sheet)->width == 2)
        g_ptr_array_set_size(sheet->rows, (int)sheet->rows->len - 1);
}

void describe_buffer_in_full(Sheet *sheet, const Report *report, const BufferInfo *buffer, int plot_height)
{
    describe_heading(sheet, report, buffer);
    describe_figures(sheet, buffer, false);
    Bars bars = {.values = buffer->plot, .columns = sheet->width - 2, .height = plot_height};
    if (plot_range(buffer, &bars.low, &bars.high))
        for (int storey = plot_height - 1; storey >= 0; storey--)
            row_add_bars(sheet_row(sheet, 2), STYLE_ACCENT, bars, storey);
}

// 0 with a failed expectation, 1 with ones that passed, 2 with none.
static int rank(const Report *report, const BufferInfo *buffer)
{
    return expectations_of(report, buffer, false) ? 0 : expectations_of(report, buffer, true) ? 1 : 2;
}

void describe_buffers(Sheet *sheet, const Report *report)
{
    for (int wanted = 0; wanted <= 2; wanted++) {
        EACH (BufferInfo, buffer, report->buffers) {
            if (rank(report, buffer) != wanted)
                continue;
            sheet->item = buffer;
            describe_heading(sheet, report, buffer);
            describe_first_values(sheet, buffer);
            describe_figures(sheet, buffer, true);
        }
    }
    sheet->item = NULL;
}
