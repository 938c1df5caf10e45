// All that a run printed, a page for each stream. View.top is a byte offset, so the cost follows the screen
// and not the output. View.selected is whether it stays at the end as more comes.
#include "runtime/report/wording.h"
#include "tui/screen/frame.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"

enum { FURTHEST_LOOK_BACK = 1 << 13, MOST_GLYPHS_A_COLUMN = 4 };

size_t output_add_row(const GString *output, size_t offset, Row *row, int width)
{
    const char *at = output->str + offset, *end = output->str + output->len;
    for (const char *next = at; at < end; at = next) {
        gunichar character = character_read(&next, end);
        if (character == '\n')
            return next - output->str;
        if (character == '\r' && *next == '\n')
            continue;
        if (row->glyphs->len && (row->width + glyph_for(character).width > width ||
                                 (int)row->glyphs->len > MOST_GLYPHS_A_COLUMN * width))
            break;
        row_add_character(row, STYLE_PLAIN, character);
    }
    return at - output->str;
}

static size_t row_after(const GString *output, size_t offset, int width)
{
    g_autoptr(Row) row = row_new();
    return output_add_row(output, offset, row, width);
}

static size_t rows_back(const GString *output, size_t offset, int rows, int width)
{
    while (rows > 0 && offset > 0) {
        size_t limit = offset - MIN(offset, FURTHEST_LOOK_BACK);
        const char *newline = memrchr(output->str + limit, '\n', offset - 1 - limit);
        g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(size_t));
        // Within a line longer than that, any place a whole number of rows back will do.
        size_t at = newline ? (size_t)(newline + 1 - output->str)
                    : limit ? limit + (offset - limit) % width
                            : 0;
        for (; at < offset; at = row_after(output, at, width))
            g_array_append_val(starts, at);
        int taken = MIN(rows, (int)starts->len);
        offset = g_array_index(starts, size_t, starts->len - taken);
        rows -= taken;
    }
    return offset;
}

static const GString *shown_output(const App *app)
{
    const Report *report = app->runs->results;
    const GString *text = !report ? NULL : app->focus == PANE_OUTPUT ? report->output : report->errors;
    return text && text->len ? text : NULL;
}

static void draw_output(App *app, PaneId id, Area whole)
{
    Area area = pane_text_area(whole);
    const GString *output = shown_output(app);
    if (!output) {
        g_autoptr(Row) row = row_new();
        row_add(row, STYLE_FAINT, "The last run printed nothing%s.",
                id == PANE_OUTPUT ? "" : " to standard error");
        terminal_draw(area, 0, row, 0);
        return;
    }
    View *view = &app->views[id];
    int64_t last_page = (int64_t)rows_back(output, output->len, area.height, area.width);
    view->top = view->selected ? last_page : MIN(view->top, last_page);
    size_t offset = view->top;
    for (int y = 0; y < area.height; y++) {
        g_autoptr(Row) row = row_new();
        offset = output_add_row(output, offset, row, area.width);
        terminal_draw(area, y, row, 0);
    }
    frame_draw_more(whole, view->top > 0, offset < output->len);
}

static void scroll_output(App *app, PaneId id, int rows)
{
    enum { WHOLE_WAY = 1 << 16 };
    const GString *output = shown_output(app);
    if (!output)
        return;
    int width = pane_text_area((Area){.width = terminal_area().width - 2}).width;
    size_t top = MIN((size_t)app->views[id].top, output->len);
    if (rows < 0 || rows >= WHOLE_WAY)
        app->views[id].selected = rows > 0;
    if (ABS(rows) >= WHOLE_WAY)
        top = rows < 0 ? 0 : output->len;
    else if (rows < 0)
        top = rows_back(output, top, -rows, width);
    for (; rows > 0 && top < output->len; rows--)
        top = row_after(output, top, width);
    app->views[id].top = (int64_t)top;
}

static void move_in_output(App *app, PaneId id, Motion motion)
{
    scroll_output(app, id, motion_rows(motion, app->layout.panes[id].height));
}

static void annotate_output(const App *app, Row *title)
{
    if (shown_output(app))
        row_add(title, STYLE_FAINT, " %s ", byte_size((int64_t)shown_output(app)->len).text);
    pane_annotate_results(app, title);
}

const Pane output_pane = {"Output",
                          page_hints,
                          annotate_output,
                          .draw = draw_output,
                          .move = move_in_output,
                          .scroll = scroll_output};

const Pane standard_error_pane = {"Standard error",       page_hints,
                                  annotate_output,        .draw = draw_output,
                                  .move = move_in_output, .scroll = scroll_output};
