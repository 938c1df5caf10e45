// A sweep as a chart of time beside occupancy, and as CSV.
#include "tui/view/timing.h"

#include <inttypes.h>
#include <math.h>

enum { WIDEST_BAR = 24, FIGURES_WIDTH = 11, WIDEST_VALUE = 16, ROOMY = 60, SHORT_NAME = 6 };

static const char *value_of(const char *setting)
{
    return strchr(setting, '=') + 1;
}

static Words cost_in_words(const SweepPoint *point)
{
    return point->ms > 0 ? fine_duration(point->ms) : grouped(point->instructions + point->transactions);
}

static Spread spread_of(const SweepPoint *point)
{
    return (Spread){point->ms, point->low_ms, point->high_ms, .samples = 0};
}

static bool ties_with(const SweepPoint *point, const SweepPoint *best)
{
    Spread a = spread_of(point), b = spread_of(best);
    return point->passed &&
           (point->ms > 0 ? spreads_are_alike(&a, &b) : sweep_point_cost(point) == sweep_point_cost(best));
}

static void describe_best(Sheet *sheet, const Report *report, const SweepPoint *best)
{
    sheet_row(sheet, 0);
    if (!best) {
        sheet_phrase(sheet, STYLE_ERROR, "No point has passed.");
        return;
    }
    g_autofree char *settings = g_strjoinv(" ", best->settings);
    sheet_phrase(sheet, STYLE_GOOD, "best: %s", settings);
    sheet_phrase(sheet, STYLE_STRONG, "%s", cost_in_words(best).text);
    int ties = -1;
    EACH (SweepPoint, point, report->sweep)
        ties += ties_with(point, best);
    if (ties)
        sheet_phrase(sheet, STYLE_FAINT, "= marks %d more %s", ties,
                     best->ms > 0 ? "within noise" : "the same");
}

typedef struct {
    GArray *widths; // of int, for each axis
    int cost_width, cost_bar, occupancy_bar;
    double most;
} Columns;

static Columns measure(const Sheet *sheet, const Report *report)
{
    Columns columns = {g_array_new(FALSE, TRUE, sizeof(int)), .cost_width = (int)strlen("work")};
    EACH (SweepPoint, point, report->sweep) {
        g_array_set_size(columns.widths, g_strv_length(point->settings));
        for (guint axis = 0; axis < columns.widths->len; axis++) {
            int *width = &g_array_index(columns.widths, int, axis);
            int name = MIN((int)strcspn(point->settings[axis], "="),
                           sheet->width < ROOMY ? SHORT_NAME : WIDEST_VALUE);
            int widest = MAX(text_width(value_of(point->settings[axis])), name);
            *width = MAX(*width, MIN(widest, WIDEST_VALUE));
        }
        columns.cost_width = MAX(columns.cost_width, text_width(cost_in_words(point).text));
        columns.most = MAX(columns.most, point->passed ? sweep_point_cost(point) : 0);
    }
    int room = sheet->width - 3 - columns.cost_width - FIGURES_WIDTH;
    for (guint axis = 0; axis < columns.widths->len; axis++)
        room -= g_array_index(columns.widths, int, axis) + 1;
    columns.cost_bar = CLAMP(room * 2 / 3, 0, WIDEST_BAR);
    columns.occupancy_bar = CLAMP(room - columns.cost_bar, 0, WIDEST_BAR / 2);
    return columns;
}

static void add_right_aligned(Row *row, int style, int width, const char *text, size_t length)
{
    g_autoptr(Row) cell = row_new();
    row_add_text(cell, style, text, length);
    row_cut(cell, width);
    row_pad(row, row->width + width - cell->width);
    row_append(row, cell);
    row_add(row, STYLE_PLAIN, " ");
}

static void add_bar(Row *row, int style, int width, double share)
{
    int end = row->width + width + 1;
    for (int cell = 0; cell < (int)lround(MIN(share, 1) * width); cell++)
        row_add(row, style, "▇");
    row_pad(row, end);
}

static void describe_heading(Sheet *sheet, const Columns *columns, GStrv settings, bool on_cpu)
{
    Row *row = sheet_row(sheet, 2);
    for (guint axis = 0; axis < columns->widths->len; axis++)
        add_right_aligned(row, STYLE_FAINT, g_array_index(columns->widths, int, axis), settings[axis],
                          strcspn(settings[axis], "="));
    add_right_aligned(row, STYLE_FAINT, columns->cost_width, on_cpu ? "work" : "time", strlen("time"));
    row_pad(row, row->width + columns->cost_bar + 1);
    row_add(row, STYLE_FAINT, "regs %s",
            row->width + text_width("regs occupancy") <= sheet->width ? "occupancy" : "occ.");
}

static void describe_point(Sheet *sheet, const Columns *columns, const SweepPoint *point,
                           const SweepPoint *best)
{
    Row *row = sheet_row(sheet, 0);
    bool is_near = best && ties_with(point, best);
    row_add(row, point->passed ? STYLE_GOOD : STYLE_ERROR, "%s ",
            !point->passed  ? "✗"
            : point == best ? "▸"
            : is_near       ? "="
                            : " ");
    for (guint axis = 0; axis < columns->widths->len; axis++) {
        const char *value = value_of(point->settings[axis]);
        add_right_aligned(row, point == best ? STYLE_STRONG : STYLE_PLAIN,
                          g_array_index(columns->widths, int, axis), value, strlen(value));
    }
    if (!point->passed) {
        sheet_prose(sheet, STYLE_ERROR, MIN(row->width, sheet->width / 3), point->problem);
        return;
    }
    Words cost = cost_in_words(point);
    add_right_aligned(row, point == best ? STYLE_STRONG : STYLE_PLAIN, columns->cost_width, cost.text,
                      strlen(cost.text));
    add_bar(row, is_near ? STYLE_GOOD : STYLE_ACCENT, columns->cost_bar,
            columns->most > 0 ? sweep_point_cost(point) / columns->most : 0);
    row_add(row, point->spills ? STYLE_WARNING : STYLE_PLAIN, "%4d%s", point->registers,
            point->spills ? "!" : " ");
    row_add(row, STYLE_PLAIN, "%3.0f%% ", point->occupancy);
    add_bar(row, STYLE_FAINT, columns->occupancy_bar, point->occupancy / 100);
}

void describe_sweep(Sheet *sheet, const Report *report)
{
    if (!report->sweep->len)
        return;
    const SweepPoint *best = sweep_best(report->sweep);
    bool on_cpu = device_is_cpu(&report->device), spills = false;
    Columns columns = measure(sheet, report);
    sheet->item = report;
    describe_best(sheet, report, best);
    describe_heading(sheet, &columns, ((SweepPoint *)report->sweep->pdata[0])->settings, on_cpu);
    EACH (SweepPoint, point, report->sweep) {
        sheet->item = point;
        describe_point(sheet, &columns, point, best);
        spills |= point->passed && point->spills;
    }
    g_array_unref(columns.widths);
    if (spills)
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "! registers spill");
    if (on_cpu) {
        sheet_paragraph(
            sheet, STYLE_FAINT,
            "Work is instructions and memory transactions, counted on the CPU device. It is not a "
            "GPU's time, and knows nothing of latency or occupancy.");
    }
    sheet->item = NULL;
}

// A spreadsheet takes a cell that begins like a formula for one, however it is quoted.
static void add_cell(GString *csv, const char *text)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    char *rest;
    g_ascii_strtod(text, &rest);
    if (*rest && strchr("=+-@", *text))
        g_string_append_c(cell, '\'');
    for (const char *end = text + strlen(text); text < end;)
        g_string_append_unichar(cell, character_made_visible(character_read(&text, end)));
    const char *quote = strpbrk(cell->str, ",\"") ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s", quote, cell->str, quote);
}

char *sweep_as_csv(const Report *report)
{
    GString *csv = g_string_new(NULL);
    bool on_cpu = device_is_cpu(&report->device);
    EACH (SweepPoint, point, report->sweep) {
        if (!csv->len) {
            for (GStrv setting = point->settings; *setting; setting++)
                g_string_append_printf(csv, "%.*s,", (int)strcspn(*setting, "="), *setting);
            g_string_append_printf(csv, "%s,registers,spills,occupancy,passed,problem\n",
                                   on_cpu ? "instructions,transactions" : "ms,low_ms,high_ms");
        }
        for (GStrv setting = point->settings; *setting; setting++) {
            add_cell(csv, value_of(*setting));
            g_string_append_c(csv, ',');
        }
        if (sweep_point_cost(point) == 0)
            g_string_append(csv, on_cpu ? "," : ",,");
        else if (on_cpu)
            g_string_append_printf(csv, "%" PRId64 ",%" PRId64, point->instructions, point->transactions);
        else
            g_string_append_printf(csv, "%.6f,%.6f,%.6f", point->ms, point->low_ms, point->high_ms);
        g_string_append_printf(csv, ",%d,%d,%g,%s,", point->registers, point->spills, point->occupancy,
                               point->passed ? "true" : "false");
        add_cell(csv, point->problem ? point->problem : "");
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}
