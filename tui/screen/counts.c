#include "tui/screen/counts.h"

#include "runtime/compile/architecture.h"
#include "runtime/report/wording.h"
#include "tui/screen/dialog.h"
#include "tui/screen/launch.h"

static int cursor_line(const App *app)
{
    return editor_line(app_source(app)) + 1;
}

static bool spans_line(const LaunchCounts *launch, int line)
{
    const GPtrArray *lines = launch->lines;
    return lines->len && ((LineCounts *)lines->pdata[0])->line <= line &&
           ((LineCounts *)lines->pdata[lines->len - 1])->line >= line;
}

const LaunchCounts *counts_near(const App *app, int line)
{
    if (!app->runs->counts)
        return NULL;
    const Limits *chosen = launch_limits(app);
    const LaunchCounts *best = NULL;
    int best_rank = -1;
    EACH (LaunchCounts, launch, app->runs->counts->counters) {
        int nearness = launch->line == line             ? 3
                       : line_counts_find(launch, line) ? 2
                                                        : spans_line(launch, line);
        int rank = 2 * nearness + (chosen && chosen->line == launch->line);
        if (rank > best_rank) {
            best = launch;
            best_rank = rank;
        }
    }
    return best;
}

const LaunchCounts *counts_at_cursor(const App *app)
{
    return counts_near(app, cursor_line(app));
}

bool counts_are_current(const App *app)
{
    const Runs *runs = app->runs;
    return runs->counts && runs->counts == runs->results && !runs_is_stale(runs, runs->counts) &&
           !app->pause_timer;
}

static const WarpStep *step_at(const WarpTrace *trace, int index)
{
    return trace->steps->pdata[index];
}

// The last up to that visit; with none named, the first that touches memory. A `line` of 0 is any, and then
// a step where the warp splits will do too.
static int find_step(const WarpTrace *trace, int line, int64_t visit)
{
    int found = -1;
    for (int i = 0; i < (int)trace->steps->len; i++) {
        const WarpStep *step = step_at(trace, i);
        if (line && step->line != line)
            continue;
        if (!visit && (step->accesses->len || (!line && step->parted)))
            return i;
        if (found < 0 || step->visit <= visit)
            found = i;
    }
    return found;
}

WarpPlace warp_place(const App *app)
{
    WarpPlace place = {runs_tracing(app->runs), NULL, -1};
    const LaunchCounts *launch = counts_at_cursor(app);
    if (!place.tracing || !launch)
        return place;
    EACH (WarpTrace, trace, place.tracing->traces)
        if (trace->line == launch->line && g_strcmp0(trace->kernel, launch->kernel) == 0)
            place.trace = trace;
    int line = cursor_line(app);
    if (place.trace)
        place.step = find_step(place.trace, spans_line(launch, line) ? line : 0,
                               line == app->warp.line ? app->warp.visit : 0);
    return place;
}

bool warp_is_shown(const App *app)
{
    return app->focus == PANE_WARP || area_is_shown(app->layout.panes[PANE_WARP]);
}

int warp_line(const App *app)
{
    WarpPlace place = warp_is_shown(app) ? warp_place(app) : (WarpPlace){};
    return place.trace && place.step >= 0 ? step_at(place.trace, place.step)->line : 0;
}

static void put_cursor_on(App *app, int line)
{
    Editor *editor = app_source(app);
    editor_place(editor, editor_offset_of_place(editor, line, 1), false);
    app->views[PANE_WARP].top = 0;
    app_focus(app, PANE_WARP);
}

static void go_to_step(App *app, const WarpTrace *trace, int index)
{
    // The step may lie in a function that other launches call too.
    launch_choose_line(app, trace->line);
    app->warp.line = step_at(trace, index)->line;
    app->warp.visit = step_at(trace, index)->visit;
    put_cursor_on(app, app->warp.line);
}

void warp_step(App *app, int steps)
{
    WarpPlace place = warp_place(app);
    if (!place.trace || !place.trace->steps->len)
        return;
    int last = (int)place.trace->steps->len - 1, from = place.step;
    if (from < 0) {
        for (from = 0; from < last && step_at(place.trace, from)->line < cursor_line(app);)
            from++;
        from -= steps > 0;
    }
    go_to_step(app, place.trace, CLAMP(from + steps, 0, last));
}

void warp_visit(App *app, int direction)
{
    WarpPlace place = warp_place(app);
    if (place.step < 0)
        return;
    int line = step_at(place.trace, place.step)->line;
    for (int i = place.step + direction; i >= 0 && i < (int)place.trace->steps->len; i += direction) {
        if (step_at(place.trace, i)->line == line) {
            go_to_step(app, place.trace, i);
            return;
        }
    }
    app_say(app, STYLE_PLAIN, "The trace has no %s visit to line %d.", direction > 0 ? "later" : "earlier",
            line);
}

static int warps_in_a_block(const WarpTrace *trace)
{
    return ((int)dim3_volume(trace->block) + WARP_SIZE - 1) / WARP_SIZE;
}

static int64_t blocks_in_the_grid(const WarpTrace *trace)
{
    return trace->grid.x * trace->grid.y * trace->grid.z;
}

// From the choice and not the trace, which may lag it by some keys. Both wrap round.
static void move_choice(App *app, int blocks, int warps)
{
    const WarpTrace *trace = warp_place(app).trace;
    if (!trace)
        return;
    int warp_count = warps_in_a_block(trace), warp = MIN(app->warp.warp, warp_count - 1) + warps;
    int64_t block_count = blocks_in_the_grid(trace);
    int64_t block = MIN(app->warp.block, block_count - 1) + blocks + (warp < 0 ? -1 : warp / warp_count);
    app->warp.warp = (warp + warp_count) % warp_count;
    app->warp.block = block < 0 ? block_count - 1 : block % block_count;
}

void warp_change(App *app, int direction)
{
    move_choice(app, 0, direction);
}

void warp_change_block(App *app, int direction)
{
    move_choice(app, direction, 0);
}

void warp_change_launch(App *app, int)
{
    const LaunchCounts *now = counts_at_cursor(app);
    guint index;
    if (!now || !g_ptr_array_find(app->runs->counts->counters, now, &index))
        return;
    const GPtrArray *all = app->runs->counts->counters;
    const LaunchCounts *next = all->pdata[(index + 1) % all->len];
    launch_choose_line(app, next->line);
    if (counts_at_cursor(app) != next)
        put_cursor_on(app, next->line);
}

// choice = x ["," y ["," z]] [warp]
static void take_choice(App *app, Dialog *dialog, const Choice *)
{
    const WarpTrace *trace = warp_place(app).trace;
    if (!trace)
        return;
    const int64_t sizes[] = {trace->grid.x, trace->grid.y, trace->grid.z};
    const char *at = dialog_text(dialog);
    int64_t block = 0, stride = 1;
    bool is_sound = true;
    char *rest;
    for (int axis = 0;; stride *= sizes[axis++], at = rest + 1) {
        int64_t index = g_ascii_strtoll(at, &rest, 10);
        is_sound &= rest != at && index >= 0 && index < sizes[axis];
        block += is_sound ? index * stride : 0;
        if (*rest != ',' || axis == 2)
            break;
    }
    int64_t warp = g_ascii_strtoll(rest, &rest, 10);
    if (is_sound && !rest[strspn(rest, " ")] && warp >= 0 && warp < warps_in_a_block(trace)) {
        app->warp.block = block;
        app->warp.warp = (int)warp;
        return;
    }
    app_say(app, STYLE_ERROR, "Type a block as X or X,Y,Z within the grid of %s, then a warp below %d.",
            dim3_shape(trace->grid).text, warps_in_a_block(trace));
    app->dialog = dialog;
}

void warp_ask(App *app, int)
{
    if (warp_place(app).trace)
        dialog_prompt(app, DIALOG_IN_BAR, "Block and warp, as 3 1 or 2,5 0:", "", take_choice);
}
