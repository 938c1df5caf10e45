// The PTX and SASS tabs, which follow the source's cursor.
#include "tui/options.h"
#include "tui/screen/panes/pane.h"
#include "tui/view/timing.h"

static const PastRun *compared_run(const App *app)
{
    bool is_shown = (app->history->pinned != NULL) != app->listings->flips_difference;
    return is_shown ? history_baseline(app->history, false) : NULL;
}

// For the device's architecture, but not on the device: that would take a second context.
static bool is_listed(const App *app, ListedSource which, const char *source)
{
    Request request = request_for(app->settings, ACTION_INFO, app->document->source, source);
    request.device = "cpu";
    request.arch = app->runs->device->arch;
    request.wants_ptx = true;
    request.wants_sass = app->tab == PANE_SASS;
    return request.arch && listings_want(app->listings, app->runs->client, which, &request);
}

static const GPtrArray *code_in(const App *app, ListedSource which)
{
    const Report *report = listings_code(app->listings, which);
    return !report ? NULL : app->tab == PANE_SASS ? report->sass : report->ptx;
}

static void describe_lack(const App *app, Sheet *sheet)
{
    const Report *answer = app->listings->listed[OF_TEXT].answer;
    const char *why = !answer || app->listings->asked ? "Compiling…" : "No kernel has compiled yet.";
    if (answer && !app->listings->asked)
        EACH (Finding, finding, answer->findings)
            why = g_str_equal(finding->kind, "missing") ? finding->message : why;
    sheet_paragraph(sheet, STYLE_FAINT, "%s", why);
}

static void describe_code(const App *app, Sheet *sheet)
{
    ListingView view = {code_in(app, OF_TEXT), .line = editor_line(app_source(app)) + 1};
    const PastRun *compared = compared_run(app);
    const Request *baseline = app->listings->listed[OF_BASELINE].request;
    if (compared && baseline && g_str_equal(baseline->source, compared->source))
        view.before = code_in(app, OF_BASELINE);
    app->listings->first_marked = view.listings ? describe_listings(sheet, view) : -1;
    if (!sheet->rows->len)
        describe_lack(app, sheet);
}

static void draw_code(App *app, PaneId id, Area area)
{
    enum { ROWS_ABOVE = 2 };
    Listings *listings = app->listings;
    const PastRun *compared = compared_run(app);
    if (is_listed(app, OF_TEXT, text_bytes(app_source(app)->text)) && compared)
        is_listed(app, OF_BASELINE, compared->source);
    // A list has no use for these two, which here hold what the sheet was made for.
    View *view = &app->views[id];
    int line = editor_line(app_source(app)) + 1,
        state = (int)(listings->generation << 1) | (listings->asked != NULL);
    if (view->left != line || view->selected != state) {
        g_clear_pointer(&view->sheet, sheet_free);
        list_selected_item(app, id);
        int row = listings->first_marked;
        if (row >= 0 && (row < view->top || row >= view->top + area.height * 2 / 3))
            view->top = row - MIN(ROWS_ABOVE, area.height - 1);
    }
    view->left = line;
    view->selected = state;
    list_draw(app, id, area);
}

static void move_in_code(App *app, PaneId id, Motion motion)
{
    app->views[id].top = MAX(app->views[id].top + motion_rows(motion, app->layout.panes[id].height), 0);
}

static void scroll_code(App *app, PaneId id, int rows)
{
    app->views[id].top = MAX(app->views[id].top + rows, 0);
}

static bool type_in_code(App *app, const char *character)
{
    if (!g_str_equal(character, "d"))
        return false;
    app->listings->flips_difference ^= true;
    app->listings->generation++;
    if (!history_baseline(app->history, false))
        app_say(app, STYLE_PLAIN, "There is no earlier run to show the difference from.");
    return true;
}

static void annotate_code(const App *app, Row *title)
{
    const Listed *listed = &app->listings->listed[OF_TEXT];
    if (listed->listed && listings_code(app->listings, OF_TEXT) != listed->answer)
        row_add(title, STYLE_WARNING, " stale ");
    if (compared_run(app))
        row_add(title, STYLE_ACCENT, " against run %d ", compared_run(app)->number);
}

static const Hint hints[] = {{"↑↓", "scroll"}, {"d", "difference"}, {"z", "zoom"}, {"Esc", "back"}, {0}};

const Pane ptx_pane = {"PTX",        hints,       annotate_code,        draw_code,
                       move_in_code, scroll_code, .type = type_in_code, .describe = describe_code};
const Pane sass_pane = {"SASS",       hints,       annotate_code,        draw_code,
                        move_in_code, scroll_code, .type = type_in_code, .describe = describe_code};
