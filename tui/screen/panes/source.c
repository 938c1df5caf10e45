// The editor's pane. View.top counts lines and View.left columns.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/counts.h"
#include "tui/screen/frame.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"
#include "tui/view/counters.h"
#include "tui/view/describe.h"

enum {
    BRACKET_REACH = 1 << 14, // in bytes, which is more than a screenful
    SPANS_AHEAD = 2048, // bytes are coloured this many at a time, as a line may be far wider than the pane
    SIDE_MARGIN = 6,
};

typedef struct {
    const App *app;
    const Editor *editor;
    GArray *spans;
    size_t spans_end; // the offset up to which they hold
    guint span;       // the first that is not yet passed
    size_t bracket, partner;
    int first_column, last_column;
    int stepped_on; // the line that the Warp pane shows, or 0
} Painter;

static int counts_width(const App *app)
{
    enum { NARROWEST_WITH_COUNTS = 60 };
    bool has_room = app->layout.panes[PANE_SOURCE].width >= NARROWEST_WITH_COUNTS;
    return app->tab == PANE_COUNTERS && has_room ? COUNTS_GUTTER_WIDTH : 0;
}

// Any counts, then a mark, the line's number and a space.
static int gutter_width(const App *app)
{
    return counts_width(app) + MAX(snprintf(NULL, 0, "%d", text_line_count(app_source(app)->text)), 2) + 2;
}

static const Finding *gravest_finding_on(const Report *report, int line)
{
    const Finding *gravest = NULL;
    if (report)
        EACH (Finding, finding, report->findings)
            if (finding->line == line && (!gravest || finding_style(finding) > finding_style(gravest)))
                gravest = finding;
    return gravest;
}

static bool is_set_aside(const Report *report, int line)
{
    if (report)
        EACH (LineRange, range, report->host_lines)
            if (line >= range->first && line <= range->last)
                return true;
    return false;
}

static const Span *span_at(Painter *painter, size_t offset)
{
    if (offset >= painter->spans_end) {
        g_clear_pointer(&painter->spans, g_array_unref);
        painter->spans_end = offset + SPANS_AHEAD;
        painter->spans =
            syntax_spans(painter->editor->syntax, painter->editor->text, offset, painter->spans_end);
        painter->span = 0;
    }
    const Span *spans = (const Span *)painter->spans->data;
    while (painter->span < painter->spans->len && spans[painter->span].to <= offset)
        painter->span++;
    return painter->span < painter->spans->len && spans[painter->span].from <= offset ? &spans[painter->span]
                                                                                      : NULL;
}

// The row has no glyphs for the columns before `*start`, which are out of view, but its width counts them.
static Row *line_row(Painter *painter, int line, const Finding *finding, int *start)
{
    const Editor *editor = painter->editor;
    const char *bytes = text_bytes(editor->text);
    const char *at = bytes + editor_offset_in_view(editor, line, painter->first_column, start);
    const char *end = bytes + text_line_end(editor->text, line);
    size_t blamed =
        finding && finding->column ? editor_offset_of_place(editor, line + 1, finding->column) : G_MAXSIZE;
    bool set_aside = is_set_aside(painter->app->runs->findings, line + 1);
    Row *row = row_new();
    row->width = *start;
    while (at < end && row->width <= painter->last_column) {
        size_t offset = at - bytes;
        const Span *span = span_at(painter, offset);
        int style = set_aside && !(span && span->style == STYLE_PLAN) ? STYLE_FAINT
                    : span                                            ? span->style
                                                                      : STYLE_PLAIN;
        if (offset == painter->bracket || offset == painter->partner)
            style = STYLE_HEADING | STYLE_UNDERLINED;
        if (finding && (offset == blamed || (span && span->from == blamed)))
            style = finding_style(finding) | STYLE_UNDERLINED;
        if (offset >= editor_from(editor) && offset < editor_to(editor))
            style = STYLE_SELECTED;
        row_add_character(row, style, character_read(&at, end));
    }
    if (at == end && end >= bytes + editor_from(editor) && end < bytes + editor_to(editor))
        row_add(row, STYLE_SELECTED, " ");
    return row;
}

static void add_mark(Row *margin, const Finding *finding, bool is_stepped_on, bool is_wasteful)
{
    if (is_stepped_on)
        row_add(margin, STYLE_HEADING, "▸");
    else if (finding)
        row_add(margin, finding_style(finding), "%s", finding_mark(finding));
    else
        row_add(margin, STYLE_WARNING, is_wasteful ? "●" : " ");
}

static void draw_line(Painter *painter, Area area, int y, const View *view)
{
    const App *app = painter->app;
    int line = (int)view->top + y, gutter = gutter_width(app), start;
    const Finding *finding = gravest_finding_on(app->runs->findings, line + 1);
    const LaunchCounts *launch = counts_are_current(app) ? counts_near(app, line + 1) : NULL;
    const LineCounts *counts = launch ? line_counts_find(launch, line + 1) : NULL;
    Words waste = counts ? waste_label(launch, counts) : (Words){};
    g_autoptr(Row) margin = row_new(), row = line_row(painter, line, finding, &start), more = row_new();
    if (counts_width(app))
        row_add_gutter_counts(margin, launch, counts, y == 0);
    add_mark(margin, finding, line + 1 == painter->stepped_on, *waste.text);
    row_add(margin, line == editor_line(painter->editor) ? STYLE_STRONG : STYLE_FAINT, "%*d",
            gutter - counts_width(app) - 2, line + 1);
    // At the right edge, where it cannot be taken for text.
    int waste_column = painter->last_column - text_width(waste.text) - 1;
    if (*waste.text && !view->left && row->width + 2 <= waste_column) {
        row_pad(row, waste_column);
        row_add(row, STYLE_WARNING, "%s", waste.text);
    }
    row_add(margin, STYLE_ACCENT, view->left && row->width ? "‹" : " ");
    terminal_draw(area, y, margin, 0);
    terminal_draw((Area){area.x + gutter, area.y, area.width - gutter, area.height}, y, row,
                  view->left - start);
    if (row->width > painter->last_column) {
        row_add(more, STYLE_ACCENT, "›");
        terminal_draw((Area){area.x + area.width, area.y, 1, area.height}, y, more, 0);
    }
}

// Only when the cursor, the text or the pane has changed, so that the wheel can scroll away from it.
static void reveal_cursor(View *view, const Editor *editor, int width, int height)
{
    guint64 situation =
        ((text_state(editor->text) * 1000003 + editor->cursor) * 1009 + width) * 1009 + height;
    if (view->seen == situation)
        return;
    view->seen = situation;
    int line = editor_line(editor), column = editor_column(editor), margin = height > 6;
    if (line < view->top - height || line > view->top + 2 * (int64_t)height)
        view->top = line - height / 2;
    view->top = CLAMP(view->top, line - height + 1 + margin, line - margin);
    int side = MIN(SIDE_MARGIN, width / 3);
    view->left = column < width ? 0 : CLAMP(view->left, column - width + 1 + side, column - side);
}

static void draw_source(App *app, PaneId id, Area area)
{
    Editor *editor = app_source(app);
    View *view = &app->views[id];
    int gutter = gutter_width(app), width = MAX(area.width - gutter, 1),
        lines = text_line_count(editor->text);
    editor->page_lines = MAX(area.height - 1, 1);
    reveal_cursor(view, editor, width, area.height);
    // The Warp pane begins at a kernel's first access or split, wherever the cursor is.
    int stepped_on = warp_line(app);
    if (app->focus == PANE_WARP && stepped_on &&
        (stepped_on <= view->top || stepped_on > view->top + area.height))
        view->top = stepped_on - 1 - area.height / 2;
    view->top = MAX(MIN(view->top, lines - area.height), 0);

    int top = (int)view->top;
    Painter painter = {app, editor, .first_column = view->left, .last_column = view->left + width,
                       .stepped_on = stepped_on};
    if (app->focus != id || !syntax_find_pair(editor->syntax, editor->text, editor->cursor, BRACKET_REACH,
                                              &painter.bracket, &painter.partner))
        painter.bracket = painter.partner = G_MAXSIZE;
    for (int y = 0; y < MIN(area.height, lines - top); y++)
        draw_line(&painter, area, y, view);
    g_clear_pointer(&painter.spans, g_array_unref);
    frame_draw_more(area, top > 0, top + area.height < lines);

    int x = area.x + gutter + editor_column(editor) - view->left, y = area.y + editor_line(editor) - top;
    if (app_editor(app) == editor && area_holds(area, x, y))
        terminal_show_cursor(x, y);
}

static void annotate_source(const App *app, Row *title)
{
    row_add(title, STYLE_FAINT, " %d:%d ", editor_line(app_source(app)) + 1,
            editor_column(app_source(app)) + 1);
    if (app->document->recovery_failed)
        row_add(title, STYLE_ERROR, "no recovery copy ");
    if (app->document->is_read_only)
        row_add(title, STYLE_WARNING, "read-only ");
    if (app->document->differs_on_disk)
        row_add(title, STYLE_WARNING, "differs on disk: %s reloads ", action_key(reload_file).text);
}

static void scroll_source(App *app, PaneId id, int rows)
{
    app->views[id].top += rows;
}

static void click_source(App *app, PaneId id, const Input *mouse)
{
    Editor *editor = app_source(app);
    const View *view = &app->views[id];
    size_t offset =
        editor_offset_at(editor, (int)view->top + mouse->y, view->left + mouse->x - gutter_width(app));
    editor_place(editor, offset, mouse->mouse == MOUSE_DRAG || mouse->shift);
    if (mouse->mouse == MOUSE_DOUBLE)
        editor_select_word(editor);
}

static void break_line(App *app)
{
    editor_break_line(app_source(app));
}

const Pane source_pane = {"Source",
                          .annotate = annotate_source,
                          .draw = draw_source,
                          .scroll = scroll_source,
                          .click = click_source,
                          .enter = break_line};
