// Counters and Warp. In the second, View.top counts rows.
#include "tui/screen/counts.h"

#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/frame.h"
#include "tui/screen/launch.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"
#include "tui/view/counters.h"
#include "tui/view/warp.h"

enum { MOST_LAUNCHES_SHOWN = 64 };

static bool is_counting(const App *app)
{
    return app->runs->newest && coverage_is(&app->runs->newest->counted, COVERAGE_PENDING);
}

static void describe_absence(const App *app, Sheet *sheet)
{
    const Report *counts = app->runs->counts, *report = app->runs->findings;
    if (is_counting(app))
        sheet_paragraph(sheet, STYLE_FAINT, "Counting…");
    else if (app->runs->slow)
        sheet_paragraph(sheet, STYLE_FAINT, "Kernels are counted once the run has ended.");
    else if (counts && counts->counted.reason)
        sheet_paragraph(sheet, STYLE_WARNING, "Nothing was counted: %s.", counts->counted.reason);
    else if (counts)
        sheet_paragraph(sheet, STYLE_FAINT, "No kernel ran.");
    else if (report && report->is_program)
        sheet_paragraph(sheet, STYLE_PLAIN, "%s runs the program on the CPU device, and counts its kernels.",
                        action_key(check_now).text);
    else
        sheet_paragraph(sheet, STYLE_FAINT, "Kernels are counted once they have run.");
}

static void annotate_with(const App *app, const Report *report, bool is_awaited, Row *title)
{
    if (is_awaited && report)
        row_add(title, STYLE_FAINT, "… ");
    else
        pane_annotate_stale(app, report, title);
}

static void annotate_counters(const App *app, Row *title)
{
    annotate_with(app, app->runs->counts, is_counting(app), title);
}

static void describe_counters_pane(const App *app, Sheet *sheet)
{
    const LaunchCounts *first = counts_at_cursor(app);
    if (!first) {
        describe_absence(app, sheet);
        return;
    }
    if (app->layout.panes[PANE_COUNTERS].height == 1) {
        describe_counts_in_a_row(sheet, first);
        return;
    }
    const Report *report = app->runs->counts;
    const char *source = counts_are_current(app) ? text_bytes(app_source(app)->text) : NULL;
    describe_counts(sheet, first, source);
    for (guint i = 0; i < MIN(report->counters->len, MOST_LAUNCHES_SHOWN); i++) {
        if (report->counters->pdata[i] == first)
            continue;
        sheet_row(sheet, 0);
        describe_counts(sheet, report->counters->pdata[i], source);
    }
    sheet_row(sheet, 0);
    describe_counts_legend(sheet, &report->counted);
}

// The launch that comes first goes with the cursor, of which a list knows nothing.
static void draw_counters(App *app, PaneId id, Area area)
{
    const LaunchCounts *first = counts_at_cursor(app);
    View *view = &app->views[id];
    if (view->left != (first ? first->line : 0)) {
        g_clear_pointer(&view->sheet, sheet_free);
        *view = (View){.left = first ? first->line : 0};
    }
    list_draw(app, id, area);
}

static void show_in_warp(App *app)
{
    const LineCounts *line = list_selected_item(app, PANE_COUNTERS);
    // From the heading, the line that is told of first.
    EACH (Row, row, app->views[PANE_COUNTERS].sheet->rows)
        line = line ? line : row->item;
    if (line) {
        EACH (LaunchCounts, launch, app->runs->counts->counters)
            if (line_counts_find(launch, line->line) == line)
                launch_choose_line(app, launch->line);
        app_go_to(app, line->line, 1);
    }
    app_focus(app, PANE_WARP);
}

const Pane counters_pane = {
    "Counters",
    (const Hint[]){{"↑↓", "choose"}, {"Enter", "see a warp"}, {"z", "zoom"}, {"Esc", "back"}, {0}},
    annotate_counters,
    .draw = draw_counters,
    .move = list_move,
    .scroll = list_scroll,
    .click = list_click,
    .enter = show_in_warp,
    .describe = describe_counters_pane};

static void annotate_warp(const App *app, Row *title)
{
    annotate_with(app, app->runs->traced, runs_awaits_trace(app->runs), title);
}

static void describe_missing_step(const App *app, Sheet *sheet, const WarpTrace *trace)
{
    int line = editor_line(app_source(app)) + 1;
    if (!trace->step_count)
        sheet_paragraph(sheet, STYLE_WARNING, "Counting ended before this block began.");
    else if (!line_counts_find(counts_at_cursor(app), line))
        sheet_paragraph(sheet, STYLE_FAINT,
                        "No instruction ran for line %d. The optimiser may have merged it into another.",
                        line);
    else if (trace->is_whole && trace->steps->len < TRACE_MOST_STEPS)
        sheet_paragraph(sheet, STYLE_PLAIN, "This warp skips line %d: none of its lanes comes here.", line);
    else
        sheet_paragraph(sheet, STYLE_WARNING, "The trace ends before this warp comes to line %d, if it does.",
                        line);
}

static void describe_warp_pane(const App *app, Sheet *sheet, int height)
{
    WarpPlace place = warp_place(app);
    const WarpStep *step = place.step < 0 ? NULL : place.trace->steps->pdata[place.step];
    if (place.trace && height > 1)
        describe_warp_heading(sheet, place.trace);
    if (step && height == 1) {
        describe_warp_step_in_a_row(sheet, step);
    } else if (step) {
        g_autofree char *quote = area_is_shown(app->layout.panes[PANE_SOURCE])
                                     ? NULL
                                     : source_line(text_bytes(app_source(app)->text), step->line);
        describe_warp_step(sheet, place.trace, place.step, quote, height);
    } else if (place.trace) {
        describe_missing_step(app, sheet, place.trace);
    } else if (!counts_at_cursor(app)) {
        describe_absence(app, sheet);
    } else if (!place.tracing || runs_awaits_trace(app->runs)) {
        sheet_paragraph(sheet, STYLE_FAINT,
                        runs_awaits_trace(app->runs) ? "Following a warp…"
                                                     : "Run it again to follow a warp.");
    } else if (place.tracing->problem) {
        sheet_paragraph(sheet, STYLE_WARNING, "No warp could be followed: %s.", place.tracing->problem);
    } else if (place.tracing->traces->len == TRACED_LAUNCH_LINES) {
        sheet_paragraph(sheet, STYLE_WARNING, "A warp is followed only in the first %d launch lines.",
                        TRACED_LAUNCH_LINES);
    } else {
        sheet_paragraph(sheet, STYLE_WARNING, "Time ran out before this launch.");
    }
}

static void draw_warp(App *app, PaneId id, Area whole)
{
    runs_want_trace(app->runs, app->warp.block, app->warp.warp);
    Area area = pane_text_area(whole);
    g_autoptr(Sheet) sheet = sheet_new(area.width);
    describe_warp_pane(app, sheet, area.height);
    View *view = &app->views[id];
    int rows = (int)sheet->rows->len, top = (int)MAX(MIN(view->top, rows - area.height), 0);
    view->top = top;
    for (int y = 0; y < MIN(area.height, rows - top); y++)
        terminal_draw(area, y, sheet->rows->pdata[top + y], 0);
    frame_draw_more(whole, top > 0, top + area.height < rows);
}

static void scroll_warp(App *app, PaneId id, int rows)
{
    app->views[id].top += rows;
}

static void move_in_warp(App *app, PaneId id, Motion motion)
{
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        warp_change(app, motion == MOVE_LEFT ? -1 : 1);
    else if (motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN)
        scroll_warp(app, id, motion_rows(motion, MAX(app->layout.panes[id].height - 1, 1)));
    else if (motion_rows(motion, 1))
        warp_step(app, motion_rows(motion, 1));
}

const Pane warp_pane = {"Warp",
                        (const Hint[]){{"↑↓", "step"},
                                       {"←→", "warp"},
                                       {"b", "block"},
                                       {"v", "visit"},
                                       {"z", "zoom"},
                                       {"l", "launch"},
                                       {"PgDn", "more"},
                                       {"Esc", "back"},
                                       {0}},
                        annotate_warp,
                        .draw = draw_warp,
                        .move = move_in_warp,
                        .scroll = scroll_warp};
