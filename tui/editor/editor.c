#include "tui/editor/editor.h"

#include "tui/view/glyph.h"

static size_t shifted(size_t place, size_t offset, size_t removed, size_t inserted)
{
    return place >= offset + removed ? place + inserted - removed : MIN(place, offset);
}

static void follow_change(void *data, size_t offset, size_t removed, size_t inserted)
{
    Editor *editor = data;
    editor->cursor = shifted(editor->cursor, offset, removed, inserted);
    editor->anchor = shifted(editor->anchor, offset, removed, inserted);
    editor->goal_column = -1;
    editor->marking = false;
    syntax_forget_from(editor->syntax, offset);
}

Editor *editor_new(const char *bytes)
{
    Editor *editor = g_new(Editor, 1);
    *editor = (Editor){.syntax = syntax_new(), .goal_column = -1, .page_lines = 1};
    editor->text = text_new(bytes, follow_change, editor);
    return editor;
}

void editor_free(Editor *editor)
{
    text_free(editor->text);
    syntax_free(editor->syntax);
    g_free(editor);
}

// Goes over one character and those that combine with it, and adds its width to `column`.
static size_t step_right(const Text *text, size_t offset, size_t line_end, int *column)
{
    const char *bytes = text_bytes(text), *at = bytes + offset, *end = bytes + line_end;
    gunichar character = character_read(&at, end);
    *column += character == '\t' ? TAB_WIDTH - *column % TAB_WIDTH : glyph_for(character).width;
    for (const char *next = at; next < end && glyph_for(character_read(&next, end)).width == 0;)
        at = next;
    return at - bytes;
}

static bool is_plain_ascii(char byte)
{
    return (guchar)(byte - ' ') < 0x80 - ' ';
}

// Walks the line as far as it can without passing the offset or the column.
static size_t walk_line(const Text *text, int line, size_t last_offset, int last_column, int *column)
{
    const char *bytes = text_bytes(text);
    size_t offset = text_line_start(text, line), end = text_line_end(text, line);
    for (*column = 0; offset < end;) {
        // A column a byte, but the last of such a run may have others that combine with it.
        size_t stop = MIN(MIN(end, last_offset), offset + MAX(last_column - *column, 0)), run = offset;
        while (run < stop && is_plain_ascii(bytes[run]))
            run++;
        if (run > offset) {
            *column += (int)(run - 1 - offset);
            offset = run - 1;
        }
        int next_column = *column;
        size_t next = step_right(text, offset, end, &next_column);
        if (next > last_offset || next_column > last_column)
            break;
        offset = next;
        *column = next_column;
    }
    return offset;
}

// An ASCII byte always begins a character, so the walk need go back no further than one.
static size_t boundary_at_or_before(const Text *text, size_t offset)
{
    int line = text_line_at(text, offset);
    size_t start = text_line_start(text, line), end = text_line_end(text, line);
    if (offset >= end)
        return end;
    size_t at = offset;
    while (at > start && text_bytes(text)[at] & 0x80)
        at--;
    for (size_t next; (next = step_right(text, at, end, &(int){0})) <= offset;)
        at = next;
    return at;
}

int editor_line(const Editor *editor)
{
    return text_line_at(editor->text, editor->cursor);
}

int editor_column(const Editor *editor)
{
    int column;
    walk_line(editor->text, editor_line(editor), editor->cursor, G_MAXINT, &column);
    return column;
}

size_t editor_offset_at(const Editor *editor, int line, int column)
{
    if (line < 0 || line >= text_line_count(editor->text))
        return line < 0 ? 0 : text_length(editor->text);
    return walk_line(editor->text, line, G_MAXSIZE, column, &(int){0});
}

size_t editor_offset_in_view(const Editor *editor, int line, int first_column, int *column)
{
    return walk_line(editor->text, line, G_MAXSIZE, first_column, column);
}

size_t editor_indent_end(const Editor *editor, int line)
{
    size_t start = text_line_start(editor->text, line);
    return start + strspn(text_bytes(editor->text) + start, " \t");
}

size_t editor_offset_of_place(const Editor *editor, int line, int character)
{
    line = CLAMP(line, 1, text_line_count(editor->text)) - 1;
    if (character <= 0)
        return editor_indent_end(editor, line);
    const char *bytes = text_bytes(editor->text), *at = bytes + text_line_start(editor->text, line);
    for (const char *end = bytes + text_line_end(editor->text, line); at < end && character > 1; character--)
        character_read(&at, end);
    return at - bytes;
}

typedef enum { KIND_SPACE, KIND_WORD, KIND_SIGN } CharacterKind;

static CharacterKind kind_of(char byte)
{
    if (g_ascii_isspace(byte))
        return KIND_SPACE;
    return g_ascii_isalnum(byte) || byte == '_' || byte & 0x80 ? KIND_WORD : KIND_SIGN;
}

static size_t run_start(const char *bytes, size_t offset, CharacterKind kind)
{
    while (offset > 0 && kind_of(bytes[offset - 1]) == kind)
        offset--;
    return offset;
}

static size_t run_end(const char *bytes, size_t offset, CharacterKind kind)
{
    while (bytes[offset] && kind_of(bytes[offset]) == kind)
        offset++;
    return offset;
}

int motion_rows(Motion motion, int page)
{
    enum { ALL = G_MAXINT / 2 };
    switch (motion) {
    case MOVE_UP: return -1;
    case MOVE_DOWN: return 1;
    case MOVE_PAGE_UP: return -page;
    case MOVE_PAGE_DOWN: return page;
    case MOVE_HOME:
    case MOVE_TOP: return -ALL;
    case MOVE_END:
    case MOVE_BOTTOM: return ALL;
    default: return 0;
    }
}

size_t editor_destination(const Editor *editor, Motion motion)
{
    const Text *text = editor->text;
    const char *bytes = text_bytes(text);
    int line = editor_line(editor);
    size_t at = editor->cursor, end = text_line_end(text, line), indent_end = editor_indent_end(editor, line);
    switch (motion) {
    case MOVE_LEFT: return at ? boundary_at_or_before(text, at - 1) : 0;
    case MOVE_RIGHT: return at < end ? step_right(text, at, end, &(int){0}) : text_line_start(text, line + 1);
    case MOVE_WORD_LEFT:
        at = run_start(bytes, at, KIND_SPACE);
        return at ? run_start(bytes, at, kind_of(bytes[at - 1])) : 0;
    case MOVE_WORD_RIGHT: at = run_end(bytes, at, KIND_SPACE); return run_end(bytes, at, kind_of(bytes[at]));
    case MOVE_HOME: return at == indent_end ? text_line_start(text, line) : indent_end;
    case MOVE_END: return end;
    default:
        return editor_offset_at(editor, line + motion_rows(motion, editor->page_lines),
                                editor->goal_column < 0 ? editor_column(editor) : editor->goal_column);
    }
}

void editor_place(Editor *editor, size_t offset, bool extend)
{
    editor->cursor = boundary_at_or_before(editor->text, offset);
    if (!extend)
        editor->anchor = editor->cursor;
    editor->marking &= extend;
    editor->goal_column = -1;
    editor->streak = STREAK_NONE;
}

void editor_move(Editor *editor, Motion motion, bool extend)
{
    extend |= editor->marking;
    if (editor_has_selection(editor) && !extend && (motion == MOVE_LEFT || motion == MOVE_RIGHT)) {
        editor_place(editor, motion == MOVE_LEFT ? editor_from(editor) : editor_to(editor), false);
        return;
    }
    int goal = editor->goal_column;
    if (ABS(motion_rows(motion, 1)) != 1)
        goal = -1;
    else if (goal < 0)
        goal = editor_column(editor);
    editor_place(editor, editor_destination(editor, motion), extend);
    editor->goal_column = goal;
}

void editor_select(Editor *editor, size_t anchor, size_t cursor)
{
    editor_place(editor, anchor, false);
    editor_place(editor, cursor, true);
}

void editor_select_word(Editor *editor)
{
    const char *bytes = text_bytes(editor->text);
    editor_select(editor, run_start(bytes, editor->cursor, KIND_WORD),
                  run_end(bytes, editor->cursor, KIND_WORD));
}

bool editor_jump_to_bracket(Editor *editor)
{
    size_t bracket, partner;
    if (!syntax_find_pair(editor->syntax, editor->text, editor->cursor, G_MAXSIZE, &bracket, &partner))
        return false;
    editor_place(editor, partner, editor->marking);
    return true;
}
