#include "tui/screen/actions.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/timing_commands.h"
#include "tui/view/timing.h"

static void describe_sweep_pane(const App *app, Sheet *sheet)
{
    const Report *report = app->runs->sweep;
    if (!report) {
        sheet_paragraph(sheet, STYLE_FAINT,
                        "%s times the launch at many block sizes, grids, lets, macros or register limits.",
                        action_key(ask_sweep).text);
        return;
    }
    describe_sweep(sheet, report);
    guint points_end = sheet->rows->len;
    describe_findings(sheet, report->findings, NULL);
    for (guint i = points_end; i < sheet->rows->len; i++)
        ((Row *)sheet->rows->pdata[i])->item = NULL;
}

static void annotate_sweep(const App *app, Row *title)
{
    const Report *report = app->runs->sweep;
    if (report && (int)report->sweep->len < report->sweep_size)
        row_add(title, STYLE_WARNING, " %u/%d ", report->sweep->len, report->sweep_size);
    if (report && app->swept_state != text_state(app_source(app)->text))
        row_add(title, STYLE_WARNING, " stale ");
}

static void apply_chosen(App *app)
{
    const void *item = list_selected_item(app, PANE_SWEEP);
    if (!item || item == app->runs->sweep)
        apply_best(app, 0);
    else
        apply_point(app, item);
}

const Pane sweep_pane = {
    "Sweep",
    (const Hint[]){{"↑↓", "choose"}, {"Enter", "apply"}, {"z", "zoom"}, {"Esc", "back"}, {0}},
    annotate_sweep,
    LIST_PANE,
    .enter = apply_chosen,
    .describe = describe_sweep_pane};
