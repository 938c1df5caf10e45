#include "tui/screen/panes/pane.h"

#include "tui/screen/frame.h"
#include "tui/screen/terminal.h"

const Hint page_hints[] = {{"↑↓", "scroll"}, {"Esc", "back"}, {0}};

const Pane *pane_with_id(PaneId id)
{
    static const Pane *const panes[PANE_COUNT] = {
        [PANE_SOURCE] = &source_pane,
        [PANE_LIMITS] = &limits_pane,
        [PANE_LAUNCH] = &launch_pane,
        [PANE_RESULTS] = &results_pane,
        [PANE_ERRORS] = &errors_pane,
        [PANE_TIMINGS] = &timings_pane,
        [PANE_PICTURE] = &picture_pane,
        [PANE_VALUES] = &values_pane,
        [PANE_OUTPUT] = &output_pane,
        [PANE_HELP] = &help_pane,
        [PANE_STANDARD_ERROR] = &standard_error_pane,
        [PANE_CALLS] = &calls_pane,
        [PANE_COUNTERS] = &counters_pane,
        [PANE_WARP] = &warp_pane,
        [PANE_PTX] = &ptx_pane,
        [PANE_SASS] = &sass_pane,
        [PANE_SWEEP] = &sweep_pane,
        [PANE_HISTORY] = &history_pane,
    };
    return panes[id];
}

Row *pane_title(const App *app, PaneId id)
{
    const Pane *pane = pane_with_id(id);
    Row *title = row_new();
    row_add(title, id == app->focus ? STYLE_HEADING | STYLE_SELECTED : STYLE_STRONG, " %s ", pane->title);
    if (pane->annotate)
        pane->annotate(app, title);
    return title;
}

void pane_annotate_stale(const App *app, const Report *report, Row *title)
{
    if (runs_is_stale(app->runs, report))
        row_add(title, STYLE_WARNING, " stale ");
}

void pane_annotate_results(const App *app, Row *title)
{
    pane_annotate_stale(app, app->runs->results, title);
}

Area pane_text_area(Area area)
{
    enum { ROOMY = 44 };
    return (Area){area.x + 1, area.y, MAX(area.width - 1 - (area.width >= ROOMY), 1), MAX(area.height, 1)};
}

// Keys may come between a change of layout and its paint, so the area is worked out here.
static Area list_area(const App *app, PaneId id)
{
    return pane_text_area(app_layout(app).panes[id]);
}

static const GPtrArray *list_rows(App *app, PaneId id)
{
    View *view = &app->views[id];
    Area area = list_area(app, id);
    guint64 context = (guint64)app->launch << 32 | (guint64)area.height << 1 | app->plan->has_lines;
    if (!view->sheet || view->sheet->width != area.width || view->generation != app->runs->generation ||
        view->seen != context) {
        g_clear_pointer(&view->sheet, sheet_free);
        view->sheet = sheet_new(area.width);
        view->generation = app->runs->generation;
        view->seen = context;
        pane_with_id(id)->describe(app, view->sheet);
    }
    return view->sheet->rows;
}

static const void *item_at(const GPtrArray *rows, int index)
{
    return ((Row *)rows->pdata[index])->item;
}

typedef struct {
    int number, first, end;
} Group;

// The group with this number or the one that holds this row, whichever comes first; else the last.
static Group find_group(const GPtrArray *rows, int number, int row)
{
    for (Group group = {};; group.number++, group.first = group.end) {
        while (group.end < (int)rows->len && item_at(rows, group.end) == item_at(rows, group.first))
            group.end++;
        if (group.number >= number || group.end > row || group.end == (int)rows->len)
            return group;
    }
}

const void *list_selected_item(App *app, PaneId id)
{
    const GPtrArray *rows = list_rows(app, id);
    return rows->len ? item_at(rows, find_group(rows, app->views[id].selected, G_MAXINT).first) : NULL;
}

static int clamped_top(const GPtrArray *rows, int64_t top, int height)
{
    return (int)MAX(MIN(top, (int)rows->len - height), 0);
}

void list_draw(App *app, PaneId id, Area area)
{
    View *view = &app->views[id];
    const GPtrArray *rows = list_rows(app, id);
    int top = clamped_top(rows, view->top, area.height);
    view->top = top;
    for (int y = 0; y < area.height && top + y < (int)rows->len; y++)
        terminal_draw(pane_text_area(area), y, rows->pdata[top + y], 0);
    if (app->focus == id && list_selected_item(app, id)) {
        Group group = find_group(rows, view->selected, G_MAXINT);
        g_autoptr(Row) mark = row_new();
        row_add(mark, STYLE_HEADING, "┃");
        for (int row = MAX(group.first, top); row < MIN(group.end, top + area.height); row++)
            terminal_draw(area, row - top, mark, 0);
    }
    frame_draw_more(area, top > 0, top + area.height < (int)rows->len);
}

void list_scroll(App *app, PaneId id, int rows)
{
    View *view = &app->views[id];
    const GPtrArray *all = list_rows(app, id);
    int height = list_area(app, id).height, top = clamped_top(all, view->top + rows, height);
    bool at_end = rows > 0 && top + height >= (int)all->len;
    view->top = top;
    view->selected = find_group(all, G_MAXINT, at_end ? G_MAXINT : top).number;
}

// A group taller than the pane is scrolled through before the next is selected.
void list_move(App *app, PaneId id, Motion motion)
{
    View *view = &app->views[id];
    const GPtrArray *rows = list_rows(app, id);
    int height = list_area(app, id).height;
    Group group = find_group(rows, view->selected, G_MAXINT);
    if (motion == MOVE_DOWN && group.end > view->top + height) {
        view->top++;
    } else if (motion == MOVE_UP && group.first < view->top) {
        view->top--;
    } else if (motion == MOVE_UP || motion == MOVE_DOWN) {
        group = find_group(rows, group.number + motion_rows(motion, 1), G_MAXINT);
        view->selected = group.number;
        int shows_end = group.end - height;
        view->top = CLAMP(view->top, MIN(shows_end, group.first), MAX(shows_end, group.first));
    } else if (motion_rows(motion, height)) {
        list_scroll(app, id, motion_rows(motion, height));
    }
}

void list_click(App *app, PaneId id, const Input *mouse)
{
    View *view = &app->views[id];
    view->selected = find_group(list_rows(app, id), G_MAXINT, (int)view->top + mouse->y).number;
    if (mouse->mouse == MOUSE_DOUBLE && pane_with_id(id)->enter)
        pane_with_id(id)->enter(app);
}
