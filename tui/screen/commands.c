// Running, and getting about the screen.
#include "tui/screen/commands.h"

#include "tui/screen/actions.h"
#include "tui/screen/dialog.h"
#include "tui/screen/launch.h"
#include "tui/screen/panes/pane.h"
#include "tui/view/describe.h"

void run_now(App *app, int)
{
    app_submit(app, ACTION_RUN);
}

void check_now(App *app, int)
{
    app_submit(app, ACTION_CHECK);
}

// The key also copies. With a selection it stops only a run that is long enough for the title bar to say so.
bool can_stop(const App *app)
{
    return app->runs->slow || (app->runs->busy && !editor_has_selection(app_source(app)));
}

void stop_running(App *app, int)
{
    runs_stop(app->runs);
}

void toggle_live(App *app, int)
{
    app->live = !app->live;
    if (app->live)
        app_submit_edit(app);
    else
        app_say(app, STYLE_PLAIN, "Edits are now only compiled. %s runs.", action_key(run_now).text);
}

bool has_offer(const App *app)
{
    return app->runs->findings && app->runs->findings->offer && !app->runs->findings->repaired &&
           !app->plan->has_lines;
}

void insert_offer(App *app, int)
{
    if (app_plan(app)->has_lines)
        return;
    app_go_to(app, 1, 1);
    editor_paste(app_source(app), app->runs->findings->offer);
}

void go_to_next_finding(App *app, int)
{
    const Finding *next = NULL;
    int here = editor_line(app_source(app)) + 1, nearest = G_MAXINT;
    if (app->runs->findings) {
        EACH (Finding, finding, app->runs->findings->findings) {
            int distance = finding->line - here + (finding->line <= here ? G_MAXINT / 2 : 0);
            if (finding->line && distance < nearest) {
                nearest = distance;
                next = finding;
            }
        }
    }
    if (!next) {
        app_say(app, STYLE_PLAIN, "No line has a finding.");
        return;
    }
    app_go_to(app, next->line, next->column);
    app_say(app, STYLE_PLAIN, "%s %s", finding_mark(next), next->message);
}

// Matches in the name come before those in the help.
static void fill_palette(App *app, Dialog *dialog)
{
    for (int in_name = true; in_name >= false; in_name--) {
        for (const Action *action = actions; action->name; action++) {
            g_autofree char *all = g_strjoin(" ", action->name, action->help, NULL);
            if (dialog_matches(dialog, all) && dialog_matches(dialog, action->name) == in_name &&
                (!action->applies || action->applies(app)))
                dialog_add_choice(dialog, action->keys, action->name, action->help, action);
        }
    }
}

static void perform_choice(App *app, Dialog *, const Choice *choice)
{
    const Action *action = choice ? choice->value : NULL;
    if (action && (!action->applies || action->applies(app)))
        action_perform(app, action, false);
}

void show_palette(App *app, int)
{
    dialog_list(app, "Commands", fill_palette, perform_choice);
}

// The same key again goes back.
void focus_pane(App *app, int pane)
{
    if (app->focus != (PaneId)pane)
        app_focus(app, pane);
    else
        app_focus(app, pane >= FIRST_PAGE ? app->focus_under_page : PANE_SOURCE);
}

void cycle_panes(App *app, int direction)
{
    PaneId from = app->focus < FIRST_PAGE ? app->focus : app->focus_under_page;
    PaneId to = ((int)(pane_is_tab(from) ? PANE_LIMITS : from) + direction + TILED_PANES) % TILED_PANES;
    app_focus(app, to == PANE_LIMITS ? app->tab : to);
}

void toggle_zoom(App *app, int)
{
    app->zoomed ^= app->focus < FIRST_PAGE || app->presenting;
}

void toggle_presenting(App *app, int)
{
    app->presenting = !app->presenting;
    app->zoomed = false;
}

// A picture has the same keys for zooming.
bool can_step_block(const App *app)
{
    return app->focus != PANE_PICTURE;
}

void move_in_focus(App *app, int motion)
{
    bool extend = motion & MOTION_EXTENDS;
    motion &= ~MOTION_EXTENDS;
    if (app->dialog)
        dialog_move(app, motion, extend);
    else if (app->focus == PANE_SOURCE)
        editor_move(app_source(app), motion, extend);
    else
        pane_with_id(app->focus)->move(app, app->focus, motion);
}

void press_enter(App *app, int)
{
    if (app->dialog)
        dialog_accept(app);
    else if (pane_with_id(app->focus)->enter)
        pane_with_id(app->focus)->enter(app);
}

void press_tab(App *app, int direction)
{
    if (app->dialog && app->dialog->place == DIALOG_IN_PANE)
        dialog_accept(app);
    if (app->dialog)
        dialog_complete(app);
    else if (app->focus == PANE_SOURCE)
        (direction > 0 ? editor_indent : editor_unindent)(app_source(app));
    else if (app->focus == PANE_LAUNCH)
        launch_select_next(app, direction);
    else
        cycle_panes(app, direction);
}

void go_back(App *app, int)
{
    Editor *source = app_source(app);
    if (app->dialog)
        g_clear_pointer(&app->dialog, dialog_free);
    else if (app->focus >= FIRST_PAGE)
        app_focus(app, app->focus_under_page);
    else if (app->focus == PANE_SOURCE && (editor_has_selection(source) || source->marking))
        editor_place(source, source->cursor, false);
    else if (app->zoomed)
        app->zoomed = false;
    else
        app_focus(app, PANE_SOURCE);
}
