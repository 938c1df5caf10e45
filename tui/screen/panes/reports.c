// Limits, Results, Errors and Timings: the report's sheets, as the batch printer has them.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/launch.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/repair.h"
#include "tui/screen/timing_commands.h"
#include "tui/view/describe.h"
#include "tui/view/program.h"

enum {
    LIMITS_TEXT_ROWS = 13,
    MOST_LIMITS_SHOWN = 64,
    OUTPUT_ROWS_BESIDE_BUFFERS = 3,
    PROGRAM_OUTPUT_ROWS = 12,
    OUTPUT_ROWS_ALONE = 100
};

static const Hint scrolling_hints[] = {{"↑↓", "scroll"}, {"z", "zoom"}, {"Esc", "back"}, {0}};

static void annotate_limits(const App *app, Row *title)
{
    const Limits *limits = launch_limits(app);
    const KernelInfo *kernel = limits ? limits_kernel(app->runs->limits, limits) : NULL;
    if (limits)
        pane_annotate_stale(app, app->runs->limits, title);
    if (kernel && app->layout.panes[PANE_LIMITS].height == 1)
        row_add(title, STYLE_PLAIN, " %s ", kernel->name);
}

static void describe_limits_pane(const App *app, Sheet *sheet)
{
    const Report *report = app->runs->limits;
    const Limits *chosen = launch_limits(app);
    if (!chosen) {
        if (app->runs->findings)
            sheet_paragraph(sheet, STYLE_FAINT, "No kernel has compiled yet.");
    } else if (app->layout.panes[PANE_LIMITS].height == 1) {
        describe_limits_in_a_row(sheet, report, chosen);
    } else {
        int chart_height = CLAMP((app->layout.panes[PANE_LIMITS].height - LIMITS_TEXT_ROWS) / 3, 1, 4);
        describe_limits(sheet, report, chosen, chart_height);
        for (guint i = 0; i < MIN(report->limits->len, MOST_LIMITS_SHOWN); i++) {
            if (report->limits->pdata[i] == chosen || limits_are_superseded(report, report->limits->pdata[i]))
                continue;
            sheet_row(sheet, 0);
            describe_launch_line(sheet, report->limits->pdata[i]);
            describe_limits(sheet, report, report->limits->pdata[i], chart_height);
        }
    }
}

const Pane limits_pane = {"Limits", scrolling_hints, annotate_limits, LIST_PANE,
                          .describe = describe_limits_pane};

static void describe_output_start(Sheet *sheet, const Report *report, const GString *output)
{
    if (!output->len)
        return;
    sheet->item = output;
    row_add(sheet_row(sheet, 0), STYLE_STRONG, output == report->output ? "printed" : "standard error");
    sheet_phrase(sheet, STYLE_FAINT, "%s", byte_size((int64_t)output->len).text);
    size_t offset = 0;
    int rows = report->is_program     ? PROGRAM_OUTPUT_ROWS
               : report->buffers->len ? OUTPUT_ROWS_BESIDE_BUFFERS
                                      : OUTPUT_ROWS_ALONE;
    for (; rows > 0 && offset < output->len; rows--) {
        g_autoptr(Row) line = row_new();
        offset = output_add_row(output, offset, line, sheet->width - 2);
        row_append(sheet_row(sheet, 2), line);
    }
    if (offset < output->len)
        row_add(sheet_row(sheet, 2), STYLE_FAINT, "… Enter shows all");
    sheet->item = NULL;
}

static void describe_results_pane(const App *app, Sheet *sheet)
{
    const Report *report = app->runs->results;
    if (has_repair(app)) {
        describe_repair(app, sheet);
    } else if (has_offer(app) && report != app->runs->findings) {
        sheet_paragraph(sheet, STYLE_PLAIN, "A plan to run it:");
        for (const char *line = app->runs->findings->offer; *line; line += strspn(line, "\n")) {
            g_autofree char *text = g_strndup(line, strcspn(line, "\n"));
            sheet_row(sheet, 0);
            sheet_prose(sheet, STYLE_PLAN, 4, text);
            line += strlen(text);
        }
    } else if (report) {
        describe_output_start(sheet, report, report->output);
        describe_output_start(sheet, report, report->errors);
        if (report->is_program) {
            sheet->item = report->calls;
            describe_call_count(sheet, report);
            sheet->item = NULL;
        }
        describe_buffers(sheet, report);
        if (!sheet->rows->len)
            sheet_paragraph(sheet, STYLE_FAINT, "The run left no buffers and printed nothing.");
    } else if (app->runs->findings && app->runs->findings->is_program && !app->runs->findings->ran) {
        sheet_paragraph(
            sheet, STYLE_PLAIN,
            "%s runs this program. Its host code runs with your rights, so editing never starts it.",
            action_key(run_now).text);
    } else if (app->runs->findings) {
        sheet_paragraph(sheet, STYLE_FAINT,
                        app->runs->findings->ran && app->runs->busy ? "Running…" : "Nothing has run yet.");
    }
}

static void open_result(App *app)
{
    const void *item = list_selected_item(app, PANE_RESULTS);
    if (item && item == app->runs->results->output)
        app_focus(app, PANE_OUTPUT);
    else if (item && item == app->runs->results->errors)
        app_focus(app, PANE_STANDARD_ERROR);
    else if (item && item == app->runs->results->calls)
        app_focus(app, PANE_CALLS);
    else if (item)
        values_show(app, item);
    else if (has_repair(app))
        take_repair(app, 0);
    else if (has_offer(app))
        insert_offer(app, 0);
}

const Pane results_pane = {
    "Results",
    (const Hint[]){
        {"↑↓", "choose"}, {"Enter", "open"}, {"p", "picture"}, {"z", "zoom"}, {"Esc", "back"}, {0}},
    pane_annotate_results,
    LIST_PANE,
    .enter = open_result,
    .describe = describe_results_pane};

static void annotate_errors(const App *app, Row *title)
{
    const Report *report = app->runs->findings;
    if (report && report->findings->len)
        row_add(title, findings_have_error(report->findings) ? STYLE_ERROR : STYLE_WARNING, " %u ",
                report->findings->len);
    if (report && coverage_is(&report->check, COVERAGE_PARTIAL))
        row_add(title, STYLE_WARNING, " partly checked ");
    pane_annotate_stale(app, report, title);
}

static void describe_errors_pane(const App *app, Sheet *sheet)
{
    const Report *report = app->runs->findings;
    if (!report)
        return;
    describe_findings(sheet, report->findings, NULL);
    if (report->program_status)
        describe_exit(sheet, report);
    if (!sheet->rows->len && report->check.state && !report->is_check)
        sheet_paragraph(sheet, STYLE_PLAIN, "It ran with no errors.");
    describe_coverage(sheet, report);
    if (sheet->rows->len)
        return;
    if (report->stage != STAGE_DONE)
        sheet_paragraph(sheet, STYLE_FAINT, "None so far.");
    else
        sheet_paragraph(sheet, STYLE_GOOD, report->ran ? "✓ It ran with no errors." : "✓ It compiles.");
}

static void go_to_finding(App *app)
{
    const Finding *finding = list_selected_item(app, PANE_ERRORS);
    if (finding && finding->line) {
        app->zoomed = false;
        app_go_to(app, finding->line, finding->column);
    }
}

const Pane errors_pane = {
    "Errors",
    (const Hint[]){{"↑↓", "choose"}, {"Enter", "go there"}, {"z", "zoom"}, {"Esc", "back"}, {0}},
    annotate_errors,
    LIST_PANE,
    .enter = go_to_finding,
    .describe = describe_errors_pane};

static void annotate_timings(const App *app, Row *title)
{
    pane_annotate_results(app, title);
    if (app->runs->results && device_is_cpu(&app->runs->results->device))
        row_add(title, STYLE_WARNING, app->runs->results->timings->len ? " counted " : " CPU time ");
}

static void describe_timings_pane(const App *app, Sheet *sheet)
{
    if (app->runs->results && app->runs->results->is_check)
        sheet_paragraph(sheet, STYLE_FAINT, "A check is not timed.");
    else if (app->runs->results)
        describe_compared_timings(app, sheet);
    if (!sheet->rows->len && app->runs->findings && app->runs->findings->stage == STAGE_DONE)
        sheet_paragraph(sheet, STYLE_FAINT, "Nothing was timed.");
}

const Pane timings_pane = {"Timings", scrolling_hints, annotate_timings, LIST_PANE,
                           .describe = describe_timings_pane};
