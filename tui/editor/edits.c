#include "tui/editor/editor.h"
#include "tui/view/glyph.h"

static void replace(Editor *editor, size_t from, size_t to, const char *bytes, Streak streak)
{
    if (streak == STREAK_NONE || streak != editor->streak)
        text_begin_step(editor->text, editor->cursor);
    text_replace(editor->text, from, to, bytes);
    editor_place(editor, from + strlen(bytes), false);
    editor->streak = streak;
}

static char *indent_of(const Editor *editor, int line)
{
    return text_slice(editor->text, text_line_start(editor->text, line), editor_indent_end(editor, line));
}

// One level, as the file's first indented line of code has it.
static const char *indent_unit(const Editor *editor)
{
    for (int line = 0; line < text_line_count(editor->text); line++) {
        const char *start = text_bytes(editor->text) + text_line_start(editor->text, line);
        size_t spaces = strspn(start, " ");
        if (*start == '\t')
            return "\t";
        if ((spaces == 2 || spaces == 4) && g_ascii_isgraph(start[spaces]))
            return spaces == 2 ? "  " : "    ";
    }
    return "    ";
}

// A closing brace that begins its line goes under the line that opened it.
static void align_closing_brace(Editor *editor)
{
    int line = editor_line(editor);
    size_t brace = editor->cursor - 1, partner;
    if (brace != editor_indent_end(editor, line))
        return;
    if (!syntax_find_pair(editor->syntax, editor->text, brace, G_MAXSIZE, &brace, &partner))
        return;
    g_autofree char *indent = indent_of(editor, text_line_at(editor->text, partner));
    text_replace(editor->text, text_line_start(editor->text, line), brace, indent);
}

void editor_type(Editor *editor, const char *character)
{
    bool ends_word =
        *character == ' ' && editor->cursor && text_bytes(editor->text)[editor->cursor - 1] != ' ';
    if (ends_word)
        editor->streak = STREAK_NONE;
    replace(editor, editor_from(editor), editor_to(editor), character, STREAK_TYPING);
    if (*character == '}')
        align_closing_brace(editor);
}

void editor_paste(Editor *editor, const char *bytes)
{
    // Terminals send a pasted line's end as CR.
    g_autoptr(GString) lines = g_string_new(NULL);
    const char *ending = text_line_ending(editor->text, editor_line(editor));
    for (const char *at = bytes; *at; at++) {
        if (*at != '\r' && *at != '\n')
            g_string_append_c(lines, *at);
        else if (*at == '\n' || at[1] != '\n')
            g_string_append(lines, ending);
    }
    replace(editor, editor_from(editor), editor_to(editor), lines->str, STREAK_NONE);
}

void editor_break_line(Editor *editor)
{
    const char *bytes = text_bytes(editor->text);
    size_t from = editor_from(editor), to = editor_to(editor);
    int line = text_line_at(editor->text, from);
    size_t start = text_line_start(editor->text, line), indent_end = editor_indent_end(editor, line);
    const char *ending = text_line_ending(editor->text, line);
    g_autofree char *indent = text_slice(editor->text, start, MIN(from, indent_end));
    if (from >= indent_end)
        to += strspn(bytes + to, " \t");
    while (from > start && (bytes[from - 1] == ' ' || bytes[from - 1] == '\t'))
        from--;
    bool opens = from > start && bytes[from - 1] == '{', closes = opens && bytes[to] == '}';
    g_autofree char *next = g_strconcat(ending, indent, opens ? indent_unit(editor) : "", NULL);
    g_autofree char *all = g_strconcat(next, closes ? ending : "", closes ? indent : "", NULL);
    replace(editor, from, to, all, STREAK_NONE);
    editor_place(editor, from + strlen(next), false);
}

void editor_erase(Editor *editor, Motion motion)
{
    size_t other = editor_has_selection(editor) ? editor->anchor : editor_destination(editor, motion);
    int line = editor_line(editor);
    size_t column = editor->cursor - text_line_start(editor->text, line);
    const char *start = text_bytes(editor->text) + editor->cursor - column;
    if (motion == MOVE_LEFT && !editor_has_selection(editor) && column && strspn(start, " ") >= column)
        other = editor->cursor - 1 - (column - 1) % strlen(indent_unit(editor));
    replace(editor, MIN(editor->cursor, other), MAX(editor->cursor, other), "", STREAK_ERASING);
}

void editor_rewrite(Editor *editor, size_t from, size_t to, const char *bytes)
{
    const char *old = text_bytes(editor->text), *end = bytes + strlen(bytes);
    for (; from < to && bytes < end && old[from] == *bytes; from++)
        bytes++;
    for (; from < to && bytes < end && old[to - 1] == end[-1]; to--)
        end--;
    bool cursor_inside = editor->cursor > from && editor->cursor < to;
    int line = editor_line(editor), column = editor_column(editor);
    g_autofree char *middle = g_strndup(bytes, end - bytes);
    text_begin_step(editor->text, editor->cursor);
    text_replace(editor->text, from, to, middle);
    if (cursor_inside)
        editor_place(editor, editor_offset_at(editor, line, column), false);
    else
        editor_select(editor, editor->anchor, editor->cursor);
}

typedef struct {
    int first, last;
    size_t from, to; // with the last line's ending
} Lines;

// A selection that ends at the start of a line leaves that line out.
static Lines selected_lines(const Editor *editor)
{
    int first = text_line_at(editor->text, editor_from(editor));
    int last = text_line_at(editor->text, editor_to(editor) - editor_has_selection(editor));
    return (Lines){first, last, text_line_start(editor->text, first),
                   text_line_start(editor->text, last + 1)};
}

char *editor_copy(const Editor *editor)
{
    Lines lines = selected_lines(editor);
    return editor_has_selection(editor) ? text_slice(editor->text, editor_from(editor), editor_to(editor))
                                        : text_slice(editor->text, lines.from, lines.to);
}

void editor_cut(Editor *editor)
{
    Lines lines = selected_lines(editor);
    if (editor_has_selection(editor))
        replace(editor, editor_from(editor), editor_to(editor), "", STREAK_NONE);
    else
        replace(editor, lines.from, lines.to, "", STREAK_NONE);
}

typedef struct {
    const char *prefix;
    size_t column; // in bytes
} LineChange;

// Changes each selected line that is not blank; they stay selected.
static void change_lines(Editor *editor, void (*change)(GString *line, LineChange how), LineChange how)
{
    Lines lines = selected_lines(editor);
    bool selected = editor_has_selection(editor);
    g_autoptr(GString) all = g_string_new(NULL);
    for (int number = lines.first; number <= lines.last; number++) {
        size_t start = text_line_start(editor->text, number);
        g_autoptr(GString) line = g_string_new_len(
            text_bytes(editor->text) + start, (gssize)(text_line_start(editor->text, number + 1) - start));
        if (!selected || editor_indent_end(editor, number) < text_line_end(editor->text, number))
            change(line, how);
        g_string_append(all, line->str);
    }
    editor_rewrite(editor, lines.from, lines.to, all->str);
    if (selected)
        editor_select(editor, lines.from, lines.from + all->len);
}

static void add_prefix(GString *line, LineChange how)
{
    g_string_insert(line, (gssize)how.column, how.prefix);
}

static void remove_indent(GString *line, LineChange how)
{
    size_t level = *how.prefix == '\t' ? TAB_WIDTH : strlen(how.prefix);
    g_string_erase(line, 0, *line->str == '\t' ? 1 : (gssize)MIN(strspn(line->str, " "), level));
}

static void remove_comment_mark(GString *line, LineChange)
{
    size_t mark = strspn(line->str, " \t");
    g_string_erase(line, (gssize)mark, line->str[mark + 2] == ' ' ? 3 : 2);
}

void editor_indent(Editor *editor)
{
    const char *unit = indent_unit(editor);
    if (editor_has_selection(editor))
        change_lines(editor, add_prefix, (LineChange){.prefix = unit});
    else
        editor_paste(editor, unit + editor_column(editor) % strlen(unit));
}

void editor_unindent(Editor *editor)
{
    change_lines(editor, remove_indent, (LineChange){.prefix = indent_unit(editor)});
}

// A plan line counts as code: commenting it out gives `// //@`.
void editor_toggle_comment(Editor *editor)
{
    Lines lines = selected_lines(editor);
    LineChange how = {.prefix = "// ", .column = G_MAXSIZE};
    bool all_comments = true;
    for (int line = lines.first; line <= lines.last; line++) {
        size_t indent_end = editor_indent_end(editor, line);
        if (editor_has_selection(editor) && indent_end == text_line_end(editor->text, line))
            continue;
        const char *code = text_bytes(editor->text) + indent_end;
        all_comments &= code[0] == '/' && code[1] == '/' && code[2] != '@';
        how.column = MIN(how.column, indent_end - text_line_start(editor->text, line));
    }
    change_lines(editor, all_comments ? remove_comment_mark : add_prefix, how);
}

void editor_duplicate_lines(Editor *editor)
{
    Lines lines = selected_lines(editor);
    g_autofree char *block = text_slice(editor->text, lines.from, text_line_end(editor->text, lines.last));
    g_autofree char *copy = g_strconcat(block, text_line_ending(editor->text, lines.last), NULL);
    editor_rewrite(editor, lines.from, lines.from, copy);
}

static bool travel(Editor *editor, bool (*step)(Text *, size_t *))
{
    size_t cursor;
    if (!step(editor->text, &cursor))
        return false;
    editor_place(editor, cursor, false);
    return true;
}

bool editor_undo(Editor *editor)
{
    return travel(editor, text_undo);
}

bool editor_redo(Editor *editor)
{
    return travel(editor, text_redo);
}
