#include "tui/screen/app.h"

#include "runtime/source/launch_sites.h"
#include "tui/options.h"
#include "tui/screen/commands.h"
#include "tui/screen/launch.h"
#include "tui/screen/questions.h"
#include "tui/screen/terminal.h"
#include "tui/screen/timing_commands.h"
#include "tui/screen/viewer.h"

#define NO_STATE G_MAXUINT64

static gboolean paint_now(void *data)
{
    App *app = data;
    app->paint_source = 0;
    notice_export(app);
    app_settle(app);
    return G_SOURCE_REMOVE;
}

// Reports that arrive together are painted once.
static void paint_soon(void *data)
{
    App *app = data;
    if (!app->paint_source)
        app->paint_source = g_idle_add_full(G_PRIORITY_HIGH, paint_now, app, NULL);
}

static void pass_on_notice(void *app, Style style, const char *message)
{
    app_say(app, style, "%s", message);
    paint_soon(app);
}

static void take_answer(void *data, const Message *answer)
{
    App *app = data;
    listings_take_answer(app->listings, answer);
    if (!answer || !message_is(answer, "aside"))
        viewer_take_answer(app, answer);
    if (!app->viewer->saver || !answer || !message_is(answer, "chunk"))
        paint_soon(app);
}

static void reset_views(App *app)
{
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        g_clear_pointer(&app->views[pane].sheet, sheet_free);
        app->views[pane] = (View){};
    }
}

void app_open(App *app, Source *source)
{
    if (app->document) {
        launch_drop_overrides(app->settings);
        document_free(app->document);
    }
    if (source->path && !g_file_test(source->path, G_FILE_TEST_EXISTS))
        app_say(app, STYLE_PLAIN, "%s is a new file. Type or paste a kernel.", source->name);
    app->document = document_new(source, pass_on_notice, app);
    app->plan_state = app->submitted_state = NO_STATE;
    app->launch = 0;
    memset(&app->warp, 0, sizeof app->warp);
    app->focus = PANE_SOURCE;
    app->companion = PANE_RESULTS;
    runs_forget(app->runs);
    g_clear_pointer(&app->history, history_free);
    g_clear_pointer(&app->listings, listings_free);
    g_clear_pointer(&app->axes, g_free);
    app->history = history_new();
    app->listings = listings_new();
    reset_views(app);
    app_plan(app);
}

App *app_new(const Request *settings, Source *source)
{
    App *app = g_new(App, 1);
    *app = (App){.settings = record_copy(&request_type, settings), .live = true, .tab = PANE_LIMITS};
    app->runs = runs_new(paint_soon, app);
    app->runs->answered = take_answer;
    app->viewer = viewer_new();
    app_open(app, source);
    return app;
}

void app_free(App *app)
{
    app->quitting = true;
    g_clear_pointer(&app->dialog, dialog_free);
    reset_views(app);
    runs_free(app->runs);
    history_free(app->history);
    listings_free(app->listings);
    g_free(app->axes);
    document_free(app->document);
    g_clear_handle_id(&app->paint_source, g_source_remove);
    g_clear_handle_id(&app->pause_timer, g_source_remove);
    plan_free(app->plan);
    request_free(app->settings);
    g_free(app->message);
    g_free(app->clipboard);
    g_free(app->needle);
    viewer_free(app->viewer);
    g_free(app);
}

Editor *app_editor(const App *app)
{
    if (app->dialog)
        return app->dialog->field;
    return app->focus == PANE_SOURCE ? app_source(app) : NULL;
}

const Plan *app_plan(App *app)
{
    const Text *text = app_source(app)->text;
    if (app->plan_state != text_state(text)) {
        g_clear_pointer(&app->plan, plan_free);
        app->plan = plan_parse(text_bytes(text), text_length(text));
        if (!app->plan->has_lines && source_has_main(text_bytes(text), text_length(text))) {
            plan_free(app->plan);
            app->plan = plan_of_launch_sites(text_bytes(text), text_length(text));
        }
        app->plan_state = text_state(text);
    }
    return app->plan;
}

Layout app_layout(const App *app)
{
    Area screen = terminal_area();
    return app->presenting && !app->zoomed
               ? layout_for_presenting(screen.width, screen.height, app->focus, app->companion)
               : layout_for(screen.width, screen.height, app->focus, app->tab, app->zoomed);
}

void app_focus(App *app, PaneId pane)
{
    if (pane != PANE_SOURCE)
        app->companion = pane;
    if (app->focus < FIRST_PAGE)
        app->focus_under_page = app->focus;
    if (pane_is_tab(pane))
        app->tab = pane;
    app->focus = pane;
}

void app_go_to(App *app, int line, int column)
{
    editor_place(app_source(app), editor_offset_of_place(app_source(app), line, column), false);
    app_focus(app, PANE_SOURCE);
}

void app_say(App *app, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, arguments);
    app->message_style = style;
    va_end(arguments);
}

void app_submit(App *app, RequestAction action)
{
    const Text *text = app_source(app)->text;
    Request request = request_for(app->settings, action, app->document->source, text_bytes(text));
    request.checks_after = true;
    app->submitted_state = text_state(text);
    app->awaits_export = false;
    runs_submit(app->runs, &request);
}

void app_submit_edit(App *app)
{
    app_submit(app, app->live ? ACTION_LIVE : ACTION_INFO);
}

static void follow_text(App *app)
{
    g_clear_handle_id(&app->pause_timer, g_source_remove);
    launch_absorb_overrides(app);
    if (app->submitted_state != text_state(app_source(app)->text))
        app_submit_edit(app);
    launch_follow_cursor(app);
}

static gboolean end_pause(void *data)
{
    App *app = data;
    app->pause_timer = 0;
    follow_text(app);
    app_settle(app);
    return G_SOURCE_REMOVE;
}

// Parsing and sending take time in step with the file, so in a long one they wait for a pause in the typing.
static void await_pause(App *app)
{
    enum { BYTES_A_MILLISECOND = 10000, LONGEST_PAUSE_MS = 400 };
    const Text *text = app_source(app)->text;
    if (app->pause_timer && app->paused_state == text_state(text))
        return;
    g_clear_handle_id(&app->pause_timer, g_source_remove);
    app->paused_state = text_state(text);
    app->pause_timer =
        g_timeout_add(MIN(text_length(text) / BYTES_A_MILLISECOND, LONGEST_PAUSE_MS), end_pause, app);
}

void app_settle(App *app)
{
    enum { LONG_FILE = 1 << 15 };
    const Text *text = app_source(app)->text;
    note_run(app);
    if (app->submitted_state != text_state(text) && text_length(text) > LONG_FILE)
        await_pause(app);
    else
        follow_text(app);
    document_note_edits(app->document);
    questions_ask(app);
    app_paint(app);
}
