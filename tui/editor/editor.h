// A text with a cursor and a selection, and the edits that keys make. The source and every prompt's
// field are one each. The cursor is always between whole characters, and never inside a line ending.
#pragma once

#include "tui/editor/syntax.h"

typedef enum {
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_UP,
    MOVE_DOWN,
    MOVE_WORD_LEFT,
    MOVE_WORD_RIGHT,
    MOVE_HOME,
    MOVE_END,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_TOP,
    MOVE_BOTTOM,
} Motion;

// Keys of one kind in a row are one step of the history.
typedef enum { STREAK_NONE, STREAK_TYPING, STREAK_ERASING } Streak;

typedef struct {
    Text *text;
    Syntax *syntax;
    size_t cursor, anchor; // the selection lies between them
    bool marking;          // motions extend the selection, as with Shift held
    int goal_column;       // for a run of motions up and down; -1 outside one
    int page_lines;
    Streak streak;
} Editor;

Editor *editor_new(const char *bytes);
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

// editor.c: places and motions. Lines and screen columns count from 0.
int editor_line(const Editor *editor);
int editor_column(const Editor *editor);
// The nearest place that exists.
size_t editor_offset_at(const Editor *editor, int line, int column);
// The last place on the line that is not past `first_column`, and its own column.
size_t editor_offset_in_view(const Editor *editor, int line, int first_column, int *column);
// For a finding's place, which counts lines and characters from 1. Column 0 is the first that is not blank.
size_t editor_offset_of_place(const Editor *editor, int line, int character);
size_t editor_indent_end(const Editor *editor, int line);
size_t editor_destination(const Editor *editor, Motion motion);
void editor_place(Editor *editor, size_t offset, bool extend);
void editor_move(Editor *editor, Motion motion, bool extend);
void editor_select(Editor *editor, size_t anchor, size_t cursor);
void editor_select_word(Editor *editor);
bool editor_jump_to_bracket(Editor *editor);
// How many rows a motion goes down a list, of which `page` rows show; sideways counts as 0.
int motion_rows(Motion motion, int page);

static inline bool editor_has_selection(const Editor *editor)
{
    return editor->cursor != editor->anchor;
}

static inline size_t editor_from(const Editor *editor)
{
    return MIN(editor->cursor, editor->anchor);
}

static inline size_t editor_to(const Editor *editor)
{
    return MAX(editor->cursor, editor->anchor);
}

// edits.c: each is one step of the history, but for a streak.
void editor_type(Editor *editor, const char *character);
// Replaces the selection, giving each line the text's own ending.
void editor_paste(Editor *editor, const char *bytes);
void editor_break_line(Editor *editor);
// The selection, or else as far as the motion goes.
void editor_erase(Editor *editor, Motion motion);
// Makes that stretch into `bytes`, touching only the part that differs. The cursor keeps its place.
void editor_rewrite(Editor *editor, size_t from, size_t to, const char *bytes);
// The selection, or else the cursor's whole line.
char *editor_copy(const Editor *editor);
void editor_cut(Editor *editor);
void editor_indent(Editor *editor);
void editor_unindent(Editor *editor);
void editor_toggle_comment(Editor *editor);
void editor_duplicate_lines(Editor *editor);
bool editor_undo(Editor *editor);
bool editor_redo(Editor *editor);

// search.c: plain text, in either case unless it has a capital.
const char *search_within(const char *from, const char *end, const char *needle);
// Selects the first match from `start` on, or the last before it, going round the end.
bool editor_find(Editor *editor, const char *needle, size_t start, bool backwards);

typedef struct {
    size_t from, to;
} Stretch;

// Replaces the matches in the stretches, which are in order, and returns how many there were. Returns -1
// and changes nothing if the text would outgrow a source.
int editor_replace_all(Editor *editor, const Stretch *stretches, int stretch_count, const char *needle,
                       const char *replacement);
