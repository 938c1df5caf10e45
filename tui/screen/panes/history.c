// The History page, and what the Timings pane takes from it.
#include "tui/screen/actions.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/timing_commands.h"
#include "tui/view/timing.h"

// The first line that is not as it was in `before`.
static void describe_edit(Sheet *sheet, const char *source, const char *before)
{
    const char *start = source;
    int line = 1;
    for (; *source && *source == *before; source++, before++) {
        line += *source == '\n';
        start = *source == '\n' ? source + 1 : start;
    }
    if (*source == *before)
        return;
    start += strspn(start, " \t");
    Row *row = sheet_row(sheet, 4);
    row_add(row, STYLE_FAINT, "line %d: ", line);
    row_add_text(row, STYLE_PLAIN, start, MIN(strcspn(start, "\r\n"), (size_t)sheet->width * 4));
    row_cut(row, sheet->width);
}

static void describe_total(Sheet *sheet, const Report *report)
{
    double ms = 0;
    int64_t work = 0;
    EACH (Timing, timing, report->timings)
        ms += timing_counts(report->timings, timing) ? timing->warm.ms : 0;
    EACH (LaunchCounts, counts, report->counters)
        work += counts_work(&counts->total);
    EACH (Launch, launch, report->launches)
        ms += report->timings->len ? 0 : launch->ms;
    if (!report->timings->len)
        sheet_phrase(sheet, STYLE_PLAIN, "%s%s in one run", duration(ms).text,
                     device_is_cpu(&report->device) ? " CPU" : "");
    else if (device_is_cpu(&report->device))
        sheet_phrase(sheet, STYLE_STRONG, "%s instructions and transactions", grouped(work).text);
    else
        sheet_phrase(sheet, STYLE_STRONG, "%s benched", fine_duration(ms).text);
}

static void describe_history(const App *app, Sheet *sheet)
{
    const History *history = app->history;
    for (guint i = history->runs->len; i-- > 0;) {
        const PastRun *run = sheet->item = history->runs->pdata[i];
        const Report *report = run->report;
        row_add(sheet_row(sheet, 0), report->exit_status ? STYLE_ERROR : STYLE_GOOD,
                report->exit_status ? "✗" : "✓");
        row_add(sheet_last(sheet), STYLE_STRONG, " run %d", run->number);
        describe_total(sheet, report);
        int registers = 0;
        double occupancy = 100;
        EACH (KernelInfo, kernel, report->kernels)
            registers = MAX(registers, kernel->registers);
        EACH (Launch, launch, report->launches)
            occupancy = MIN(occupancy, launch->occupancy.percent);
        if (report->launches->len)
            sheet_phrase(sheet, STYLE_PLAIN, "%d registers  %.0f%% occupancy", registers, occupancy);
        if (run == history->pinned)
            sheet_phrase(sheet, STYLE_ACCENT, "● baseline");
        if (i)
            describe_edit(sheet, run->source, ((PastRun *)history->runs->pdata[i - 1])->source);
    }
    if (!history->runs->len)
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "Nothing has run yet.");
}

static void go_back_to_source(App *app)
{
    const PastRun *run = list_selected_item(app, PANE_HISTORY);
    if (!run)
        return;
    editor_rewrite(app_source(app), 0, text_length(app_source(app)->text), run->source);
    app_focus(app, PANE_SOURCE);
    app_say(app, STYLE_PLAIN, "This is the source of run %d. Undo returns to what you had.", run->number);
}

static bool type_in_history(App *app, const char *character)
{
    if (g_str_equal(character, "p"))
        pin_run(app, 0);
    return g_str_equal(character, "p");
}

const Pane history_pane = {
    "History",
    (const Hint[]){{"↑↓", "choose"}, {"Enter", "go back to it"}, {"p", "pin"}, {"Esc", "back"}, {0}},
    LIST_PANE,
    .enter = go_back_to_source,
    .type = type_in_history,
    .describe = describe_history};

void describe_compared_timings(const App *app, Sheet *sheet)
{
    const Report *report = app->runs->results;
    bool benched = report->timings->len;
    const PastRun *baseline = report->stage == STAGE_DONE ? history_baseline(app->history, benched) : NULL;
    bool is_pinned = baseline && baseline == app->history->pinned;
    if (baseline && baseline->report->timeline == report->timeline)
        baseline = NULL;
    if (is_pinned)
        row_add(sheet_row(sheet, 0), STYLE_ACCENT, baseline ? "● against run %d" : "● run %d is the baseline",
                app->history->pinned->number);
    if (is_pinned && baseline && benched && !baseline->report->timings->len)
        sheet_phrase(sheet, STYLE_FAINT, "which was not benched");
    if (benched)
        describe_bench(sheet, report, baseline ? baseline->report : NULL);
    else
        describe_timings(sheet, report, baseline ? baseline->report : is_pinned ? NULL : app->runs->before);
    if (!baseline && !is_pinned && report->stage == STAGE_DONE)
        baseline = history_baseline(app->history, false);
    if (baseline && sheet->rows->len)
        describe_changes(sheet, report, baseline->report);
}
