// The state of the screen. Actions change it; after each batch of input the whole screen is painted from
// it, and ncurses sends the difference.
#pragma once

#include "runtime/source/plan.h"
#include "tui/editor/document.h"
#include "tui/screen/history.h"
#include "tui/screen/layout.h"
#include "tui/screen/listings.h"
#include "tui/screen/runs.h"
#include "tui/view/sheet.h"

typedef struct Dialog Dialog;
typedef struct Viewer Viewer;

// Where a pane is scrolled to. Each pane says what it counts in.
typedef struct {
    int64_t top;
    int left, selected;
    Sheet *sheet; // its rows, kept until the reports or the width change
    guint generation;
    guint64 seen; // whatever else the pane needs to notice a change in
} View;

typedef struct {
    Request *settings; // from the command line
    Document *document;
    Plan *plan; // may lag the text until a pause in the typing; app_plan never does
    guint64 plan_state, submitted_state, paused_state;
    guint pause_timer;
    int launch; // the launch line that the form and Limits show, counted among the launch lines
    struct {
        int64_t block, visit; // the visit is to `line`, and holds while the cursor is there
        int warp, line;
    } warp; // what the Warp pane follows
    Runs *runs;
    bool live;
    History *history;
    Listings *listings;
    char *axes; // of the last sweep, as typed
    guint64 swept_state;
    int swept_launch;

    Layout layout;
    View views[PANE_COUNT];
    PaneId focus, focus_under_page;
    PaneId tab; // the one in the place of Limits
    bool zoomed;
    bool presenting; // only the source shows, and `companion`
    PaneId companion;
    Dialog *dialog; // takes the keys while there is one
    char *message;  // shown until the next key
    Style message_style;
    guint paint_source;

    char *clipboard;
    char *needle; // the last text searched for
    Viewer *viewer;
    bool awaits_export; // the newest request is one, for the clipboard
    bool quitting;
} App;

App *app_new(const Request *settings, Source *source);
void app_free(App *app);

static inline Editor *app_source(const App *app)
{
    return app->document->editor;
}

// The editor that keys go to: a prompt's field, the source, or NULL.
Editor *app_editor(const App *app);
const Plan *app_plan(App *app);
// Takes over the source, and drops unsaved edits without a question.
void app_open(App *app, Source *source);
Layout app_layout(const App *app);
void app_focus(App *app, PaneId pane);
// Puts the cursor at a finding's place.
void app_go_to(App *app, int line, int column);
G_GNUC_PRINTF(3, 4) void app_say(App *app, Style style, const char *format, ...);

void app_submit(App *app, RequestAction action);
// Submits the text as the live mode says: to run, or only to compile.
void app_submit_edit(App *app);
// After anything that may have changed the text: sends the engine the new text, and paints.
void app_settle(App *app);
void app_paint(App *app);
