// One buffer's elements, fetched a screenful at a time. View.top is the first element shown, View.left
// the width of the widest value so far, and View.selected how many stand in a row.
#include "runtime/report/wording.h"
#include "tui/screen/dialog.h"
#include "tui/screen/frame.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"
#include "tui/screen/viewer.h"

enum { VALUE_GAP = 2, MOST_IN_A_ROW = 32, LARGEST_PLOT_HEIGHT = 8 };

void values_show(App *app, const BufferInfo *buffer)
{
    viewer_choose(app, buffer);
    app_focus(app, PANE_VALUES);
}

static char *element_label(const BufferInfo *buffer, int64_t index)
{
    int64_t columns = buffer_columns(buffer);
    return columns ? g_strdup_printf("[%" G_GINT64_FORMAT "][%" G_GINT64_FORMAT "]", index / columns,
                                     index % columns)
                   : g_strdup_printf("[%" G_GINT64_FORMAT "]", index);
}

// A matrix's own rows, or equal parts of them; else a power of two, so that warps line up.
static int values_in_a_row(const BufferInfo *buffer, int fitting)
{
    int64_t columns = buffer_columns(buffer);
    if (columns && columns <= fitting)
        return (int)columns;
    for (int part = fitting; columns && part > fitting / 3; part--)
        if (columns % part == 0)
            return part;
    int count = MOST_IN_A_ROW;
    while (count > MAX(fitting, 1))
        count /= 2;
    return count;
}

static void add_value(Row *row, const Page *page, int64_t index, int width)
{
    char mark = page->marks && (size_t)index < strlen(page->marks) ? page->marks[index] : MARK_PLAIN;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a page with no values has no index
    const char *value = mark == MARK_UNWRITTEN ? "·" : page->values[index];
    row_pad(row, row->width + VALUE_GAP + width - text_width(value));
    row_add(row,
            mark == MARK_CHANGED     ? STYLE_CHANGED
            : mark == MARK_UNWRITTEN ? STYLE_WARNING
                                     : STYLE_PLAIN,
            "%s", value);
}

static bool widen_for(View *view, const Page *page)
{
    int before = view->left;
    for (size_t i = 0; page && page->values && page->values[i]; i++)
        if (!page->marks || page->marks[i] != MARK_UNWRITTEN)
            view->left = MAX(view->left, text_width(page->values[i]));
    return view->left > before;
}

static void draw_elements(App *app, const BufferInfo *buffer, Area area)
{
    View *view = &app->views[PANE_VALUES];
    g_autofree char *last_label = element_label(buffer, buffer->count - 1);
    int label_width = text_width(last_label), across;
    int64_t top;
    const Page *page;
    do {
        across = view->selected =
            values_in_a_row(buffer, (area.width - label_width) / (view->left + VALUE_GAP));
        int64_t rows = (buffer->kept + across - 1) / across;
        top = MAX(MIN(view->top / across, rows - area.height), 0) * across;
        page = runs_page(app->runs, buffer->name, top, across * area.height);
    } while (widen_for(view, page));
    // Until the values have come, how many fit in a row is only a guess.
    view->top = page ? top : view->top;

    int64_t end = page && page->values ? page->first + g_strv_length(page->values) : 0;
    for (int64_t y = 0, first = top; y < area.height && first < buffer->kept; y++, first += across) {
        g_autoptr(Row) row = row_new();
        g_autofree char *label = element_label(buffer, first);
        row_add(row, STYLE_FAINT, "%*s", label_width, label);
        for (int64_t i = first; page && i >= page->first && i < MIN(first + across, end); i++)
            add_value(row, page, i - page->first, view->left);
        terminal_draw(area, (int)y, row, 0);
    }
    view->seen = area.height;
}

static void draw_values(App *app, PaneId id, Area whole)
{
    Area area = pane_text_area(whole);
    const BufferInfo *buffer = viewer_reshaped(app);
    g_autoptr(Sheet) sheet = sheet_new(area.width);
    viewer_describe(app, sheet, MIN(area.height / 5, LARGEST_PLOT_HEIGHT));
    sheet_row(sheet, 0);
    int above = MIN((int)sheet->rows->len, area.height * 2 / 3);
    for (int y = 0; y < above; y++)
        terminal_draw(area, y, sheet->rows->pdata[y], 0);
    if (!buffer || !buffer->kept)
        return;
    const View *view = &app->views[id];
    draw_elements(app, buffer, (Area){area.x, area.y + above, area.width, area.height - above});
    frame_draw_more(whole, view->top > 0, view->top + (int64_t)view->seen * view->selected < buffer->kept);
}

static void scroll_values(App *app, PaneId id, int rows)
{
    View *view = &app->views[id];
    view->top = MAX(view->top + (int64_t)rows * view->selected, 0);
}

static void move_in_values(App *app, PaneId id, Motion motion)
{
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        viewer_step(app, motion == MOVE_LEFT ? -1 : 1);
    else
        scroll_values(app, id, motion_rows(motion, (int)app->views[id].seen));
}

static void go_to_element(App *app, Dialog *dialog, const Choice *)
{
    const BufferInfo *buffer = viewer_reshaped(app);
    char *rest;
    double index = g_ascii_strtod(dialog_text(dialog), &rest);
    if (buffer && *rest == ',' && buffer_columns(buffer))
        index = index * (double)buffer_columns(buffer) + g_ascii_strtod(rest + 1, &rest);
    if (!buffer || (!*rest && index >= 0 && index < (double)buffer->count)) {
        app->views[PANE_VALUES].top = buffer ? (int64_t)index : 0;
        return;
    }
    app_say(app, STYLE_ERROR, "Type an index below %s%s.", grouped(buffer->count).text,
            buffer_columns(buffer) ? ", or ROW,COLUMN" : "");
    app->dialog = dialog;
}

void values_ask_element(App *app)
{
    dialog_prompt(app, DIALOG_IN_BAR, "Go to element:", "", go_to_element);
}

const Pane values_pane = {"Values",
                          (const Hint[]){{"↑↓", "scroll"},
                                         {"←→", "buffer"},
                                         {"^G", "go to"},
                                         {"p", "picture"},
                                         {"x", "hex"},
                                         {"t", "type"},
                                         {"s", "save"},
                                         {"Esc", "back"},
                                         {0}},
                          pane_annotate_results,
                          .draw = draw_values,
                          .move = move_in_values,
                          .scroll = scroll_values};
