#include "tui/screen/timing_commands.h"

#include "runtime/source/axes.h"
#include "tui/editor/settings.h"
#include "tui/options.h"
#include "tui/screen/actions.h"
#include "tui/screen/dialog.h"
#include "tui/screen/launch.h"
#include "tui/screen/panes/pane.h"

void time_now(App *app, int)
{
    app->settings->bench = true;
    app_submit(app, ACTION_RUN);
    app->settings->bench = false;
}

void note_run(App *app)
{
    Runs *runs = app->runs;
    if (!runs->results || runs->results != runs->newest || runs->busy || !runs->results->timeline->len ||
        runs->results->is_check)
        return;
    const PastRun *newest = history_newest(app->history);
    // A key may have had the panes' rows made since the run ended, and they may point to a run that goes now.
    if ((!newest || newest->report->timeline != runs->results->timeline) &&
        history_add(app->history, runs->source, runs->results))
        runs->generation++;
}

void pin_run(App *app, int)
{
    History *history = app->history;
    const PastRun *run =
        app->focus == PANE_HISTORY ? list_selected_item(app, PANE_HISTORY) : history_newest(history);
    history->pinned = run == history->pinned ? NULL : run;
    app->runs->generation++;
    app->listings->flips_difference = false;
    if (history->pinned)
        app_say(app, STYLE_PLAIN, "Run %d is the baseline: later runs are compared with it.", run->number);
    else
        app_say(app, STYLE_PLAIN,
                run ? "Each run is compared with the one before the last edit." : "Nothing has run yet.");
}

// With several launches, sizes are swept on the one that the form shows.
static Request sweep_request(App *app)
{
    int count;
    app_plan(app);
    const Step *launch = launch_chosen(app, &count);
    Request request =
        request_for(app->settings, ACTION_SWEEP, app->document->source, text_bytes(app_source(app)->text));
    request.line = count > 1 ? launch->line : 0;
    return request;
}

static void start_sweep(App *app, Dialog *dialog, const Choice *)
{
    g_autofree char *typed = g_strstrip(g_strdup(dialog_text(dialog)));
    g_auto(GStrv) axes = *typed ? g_regex_split_simple("\\s+(?=\\w+=)", typed, G_REGEX_RAW, 0) : NULL;
    Request request = sweep_request(app);
    request.axes = axes;
    g_autoptr(GPtrArray) mistakes = findings_new();
    g_autoptr(GPtrArray) points = axes_points(&request, mistakes);
    if (!points) {
        app_say(app, STYLE_ERROR, "✗ %s", ((Finding *)mistakes->pdata[0])->message);
        app->dialog = dialog;
        return;
    }
    g_free(app->axes);
    app->axes = *typed ? g_steal_pointer(&typed) : NULL;
    app->swept_state = app->submitted_state = text_state(app_source(app)->text);
    app->swept_launch = app->launch;
    app->views[PANE_SWEEP].top = app->views[PANE_SWEEP].selected = 0;
    runs_submit(app->runs, &request);
    app_focus(app, PANE_SWEEP);
}

void ask_sweep(App *app, int)
{
    Request request = sweep_request(app);
    dialog_prompt(app, DIALOG_IN_BAR, "Sweep", app->axes ? app->axes : axes_usual(&request), start_sweep);
    app_say(
        app, STYLE_FAINT,
        "NAME=VALUES, for block, grid, shared, maxrregcount, a let or a macro: block=64,128 TILE=8..32x2");
}

// What the command line set would go on overriding the text.
static void drop_setting(Request *settings, const char *setting)
{
    if (g_str_has_prefix(setting, "maxrregcount="))
        settings->max_registers = 0;
    GStrv kept = settings->settings;
    for (GStrv old = kept; old && *old; old++) {
        if (strncmp(*old, setting, strcspn(setting, "=") + 1) == 0)
            g_free(*old);
        else
            *kept++ = *old;
    }
    if (kept)
        *kept = NULL;
}

void apply_point(App *app, const SweepPoint *point)
{
    g_autofree char *refusal = settings_write(app_source(app), point->settings, app->swept_launch);
    if (refusal) {
        app_say(app, STYLE_ERROR, "✗ %s", refusal);
        return;
    }
    g_autofree char *settings = g_strjoinv(" ", point->settings);
    for (GStrv setting = point->settings; *setting; setting++)
        drop_setting(app->settings, *setting);
    app_say(app, STYLE_PLAIN, "The text now has %s.", settings);
}

void apply_best(App *app, int)
{
    const SweepPoint *best = app->runs->sweep ? sweep_best(app->runs->sweep->sweep) : NULL;
    if (best)
        apply_point(app, best);
    else
        app_say(app, STYLE_PLAIN, "No point has passed yet. %s sweeps.", action_key(ask_sweep).text);
}
