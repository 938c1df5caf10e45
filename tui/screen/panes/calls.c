// Every CUDA call that a whole program made.
#include "tui/screen/panes/pane.h"
#include "tui/view/program.h"

static void describe_calls_page(const App *app, Sheet *sheet)
{
    if (app->runs->results)
        describe_calls(sheet, app->runs->results);
    if (!sheet->rows->len)
        row_add(sheet_row(sheet, 0), STYLE_FAINT,
                "The CUDA calls of a program with main() show here once it has run.");
}

static void go_to_call(App *app)
{
    const ApiCall *call = list_selected_item(app, PANE_CALLS);
    if (call && call->line) {
        app->zoomed = false;
        app_go_to(app, call->line, 0);
    }
}

const Pane calls_pane = {"Calls",
                         (const Hint[]){{"↑↓", "choose"}, {"Enter", "go there"}, {"Esc", "back"}, {0}},
                         pane_annotate_results,
                         LIST_PANE,
                         .enter = go_to_call,
                         .describe = describe_calls_page};
