#include "tui/screen/actions.h"
#include "tui/screen/panes/pane.h"
#include "tui/view/describe.h"

enum { KEYS_WIDTH = 28, PLAN_WIDTH = 46, NARROWEST_EXPLANATION = 28 };

static const struct {
    const char *line, *meaning;
} plan_examples[] = {
    {"let n = 1 << 20", "A named number"},
    {"buffer float x[n] = i * 0.5f", "Device memory, filled"},
    {"pinned float h[n]", "Host memory; or pageable"},
    {"stream a", "A stream; or s[4]"},
    {"launch k<<<cover(n), 256, 0, a>>>(x, n)", "cover(n) is enough blocks"},
    {"copy h, x on a", "Asynchronous with on"},
    {"memset x, 0", "Sets each byte"},
    {"record e on a", "An event"},
    {"wait e on default", "Holds a stream until it"},
    {"elapsed e1, e2", "The time between two events"},
    {"sync", "Waits for all, or a stream"},
    {"sleep 5", "Milliseconds, on the host"},
    {"repeat 10 as k", "The lines down to //@ end"},
    {"expect x == 2 * i", "Checks each element; or ~="},
    {"options -use_fast_math", "For the compiler"},
};

static void add_heading(Sheet *sheet, const char *heading)
{
    if (sheet->rows->len)
        sheet_row(sheet, 0);
    row_add(sheet_row(sheet, 0), STYLE_STRONG, "%s", heading);
}

static void explain_at(Sheet *sheet, int column, const char *text)
{
    if (column + NARROWEST_EXPLANATION > sheet->width)
        sheet_row(sheet, column = 4);
    row_pad(sheet_last(sheet), column);
    sheet_prose(sheet, STYLE_PLAIN, column, text);
}

static void describe_help(const App *app, Sheet *sheet)
{
    if (app->runs->device->reason) {
        add_heading(sheet, "Kernels run on the CPU device");
        sheet_row(sheet, 1);
        sheet_prose(sheet, STYLE_PLAIN, 1, app->runs->device->reason);
    }
    for (const Action *action = actions; action->name; action++) {
        if (action->heading)
            add_heading(sheet, action->heading);
        row_add(sheet_row(sheet, 1), STYLE_ACCENT, "%s", action->keys);
        explain_at(sheet, KEYS_WIDTH, action->help);
    }
    add_heading(sheet, "Plan lines, carried out from top to bottom");
    for (size_t i = 0; i < G_N_ELEMENTS(plan_examples); i++) {
        row_add(sheet_row(sheet, 1), STYLE_ACCENT, "//@ %s", plan_examples[i].line);
        explain_at(sheet, PLAN_WIDTH, plan_examples[i].meaning);
    }
}

const Pane help_pane = {"Help", page_hints, LIST_PANE, .describe = describe_help};
