#include "tests/support/test.h"
#include "tui/editor/editor.h"
#include "tui/view/sheet.h"

#include <locale.h>

// In these tests ‸ is the cursor, and ⌈ the other end of a selection.
#define CURSOR "‸"
#define ANCHOR "⌈"

static Editor *editor_showing(const char *picture)
{
    g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    g_autoptr(GString) text = g_string_new(picture);
    gssize cursor = strstr(picture, CURSOR) - picture;
    gssize anchor = strstr(picture, ANCHOR) ? strstr(picture, ANCHOR) - picture : cursor;
    g_string_replace(text, CURSOR, "", 0);
    g_string_replace(text, ANCHOR, "", 0);
    Editor *editor = editor_new(text->str);
    editor_select(editor, anchor - (anchor > cursor ? strlen(CURSOR) : 0),
                  cursor - (cursor > anchor ? strlen(ANCHOR) : 0));
    return editor;
}

static void assert_shows(const Editor *editor, const char *picture)
{
    g_autoptr(GString) text = g_string_new(text_bytes(editor->text));
    g_string_insert(text, (gssize)editor->cursor, CURSOR);
    if (editor_has_selection(editor))
        g_string_insert(
            text, (gssize)(editor->anchor + (editor->anchor > editor->cursor ? strlen(CURSOR) : 0)), ANCHOR);
    g_assert_cmpstr(text->str, ==, picture);
}

static void type_text(Editor *editor, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n')
            editor_break_line(editor);
        else
            editor_type(editor, (char[]){*text, '\0'});
    }
}

static void backspace(Editor *editor)
{
    editor_erase(editor, MOVE_LEFT);
}

static void type_brace(Editor *editor)
{
    editor_type(editor, "}");
}

static void paste_lines(Editor *editor)
{
    editor_paste(editor, "1\r2\n3\r\n4");
}

TEST(edits, "/editor/each-edit-does-its-job-and-one-undo-takes-it-back")
{
    static const struct {
        void (*edit)(Editor *);
        const char *before, *after;
    } cases[] = {
        {editor_break_line, "  if (x) {‸", "  if (x) {\n    ‸"},
        {editor_break_line, "f() {‸}", "f() {\n    ‸\n}"},
        {editor_break_line, "\ta; ‸ b;\r\n", "\ta;\r\n\t‸b;\r\n"},
        {editor_break_line, "a\n    ‸", "a\n\n    ‸"},
        {editor_break_line, "‸  a", "\n‸  a"},
        {type_brace, "  f() { // }\n      ‸", "  f() { // }\n  }‸"},
        {backspace, "a\r\n‸b", "a‸b"},
        {backspace, "e\u0301‸", "‸"},
        {backspace, "caf\xE9‸", "caf‸"},
        {backspace, "    a\n        ‸b", "    a\n    ‸b"},
        {backspace, "a⌈b\nc‸d", "a‸d"},
        {paste_lines, "‸\r\n", "1\r\n2\r\n3\r\n4‸\r\n"},
        {editor_cut, "a\nb‸b\nc", "a\n‸c"},
        {editor_indent, "ab‸", "ab  ‸"},
        {editor_indent, "⌈a\n\nb\n‸c", "⌈    a\n\n    b\n‸c"},
        {editor_unindent, "⌈\ta\n      b‸", "⌈a\n  b‸"},
        {editor_toggle_comment, "  a‸b", "  // a‸b"},
        {editor_toggle_comment, "⌈  // a\r\n\r\n  //b‸", "⌈  a\r\n\r\n  b‸"},
        {editor_toggle_comment, "//@ sync‸", "// //@ sync‸"},
        {editor_duplicate_lines, "a\r\nb‸", "a\r\nb\r\nb‸"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Editor) editor = editor_showing(cases[i].before);
        g_autofree char *original = g_strdup(text_bytes(editor->text));
        cases[i].edit(editor);
        assert_shows(editor, cases[i].after);
        g_assert_true(editor_undo(editor));
        g_assert_cmpstr(text_bytes(editor->text), ==, original);
    }
}

TEST(motions, "/editor/motions-go-by-whole-characters-and-screen-columns")
{
    static const struct {
        Motion motion;
        int times;
        const char *before, *after;
    } cases[] = {
        {MOVE_RIGHT, 2, "‸a\r\nb", "a\r\n‸b"},
        {MOVE_RIGHT, 2, "‸漢e\u0301x", "漢e\u0301‸x"},
        {MOVE_LEFT, 1, "a⌈bc‸", "a‸bc"},
        {MOVE_DOWN, 1, "abcd‸e\n\tx", "abcde\n\t‸x"},
        {MOVE_DOWN, 1, "abc‸d\n漢字", "abcd\n漢‸字"},
        {MOVE_DOWN, 2, "abc‸\n\nabcd", "abc\n\nabc‸d"},
        {MOVE_UP, 1, "ab‸", "‸ab"},
        {MOVE_WORD_RIGHT, 2, "‸my_x += 1", "my_x +=‸ 1"},
        {MOVE_WORD_LEFT, 1, "a größe ‸", "a ‸größe "},
        {MOVE_HOME, 1, "  ab‸", "  ‸ab"},
        {MOVE_HOME, 2, "  ab‸", "‸  ab"},
        {MOVE_END, 1, "‸ab\r\n", "ab‸\r\n"},
        {MOVE_BOTTOM, 1, "‸a\nb", "a\nb‸"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Editor) editor = editor_showing(cases[i].before);
        for (int k = 0; k < cases[i].times; k++)
            editor_move(editor, cases[i].motion, false);
        assert_shows(editor, cases[i].after);
    }
}

TEST(undo_by_words, "/editor/typing-is-undone-a-word-at-a-time")
{
    g_autoptr(Editor) editor = editor_showing("‸");
    type_text(editor, "int count");
    editor_undo(editor);
    assert_shows(editor, "int‸");
    editor_redo(editor);
    assert_shows(editor, "int count‸");
    g_assert_false(editor_redo(editor));
}

TEST(brackets, "/editor/brackets-in-strings-and-comments-are-not-partners")
{
    g_autoptr(Editor) editor = editor_showing("f‸(\")\", /* ) */ g(x))");
    g_assert_true(editor_jump_to_bracket(editor));
    assert_shows(editor, "f(\")\", /* ) */ g(x)‸)");
    g_assert_true(editor_jump_to_bracket(editor));
    g_assert_cmpuint(editor->cursor, ==, 1);
}

TEST(far_brackets, "/editor/a-partner-is-found-however-far-away-it-is")
{
    g_autoptr(GString) text = g_string_new("{");
    for (int i = 0; i < 3000; i++)
        g_string_append(text, i % 7 ? "{ f(\"}\"); }" : " /* { */\n//@ buffer P p[1] = {1, {2}}\n");
    g_autoptr(Editor) editor = editor_new(g_string_append(text, "}")->str);
    g_assert_true(editor_jump_to_bracket(editor));
    g_assert_cmpuint(editor->cursor, ==, text->len - 1);
    g_assert_true(editor_jump_to_bracket(editor));
    g_assert_cmpuint(editor->cursor, ==, 0);
}

TEST(replacing_past_the_limit, "/editor/replacing-cannot-outgrow-a-source")
{
    g_autofree char *text = g_strnfill(1 << 20, 'a'), *replacement = g_strnfill(1 << 20, 'b');
    g_autoptr(Editor) editor = editor_new(text);
    g_assert_cmpint(editor_replace_all(editor, &(Stretch){0, 1 << 20}, 1, "a", replacement), ==, -1);
    g_assert_true(g_str_equal(text_bytes(editor->text), text));
}

TEST(columns, "/editor/columns-and-places-agree-with-what-is-drawn")
{
    static const char *const pieces[] = {"a", "bc ", "\t", "漢", "e\u0301", "\xE9", "\033", "\x7F"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 200; round++) {
        g_autoptr(Editor) editor = editor_showing("‸");
        g_autoptr(Row) row = row_new();
        for (int i = 0; i < 20; i++) {
            const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
            size_t start = editor->cursor;
            int column = row->width;
            editor_paste(editor, piece);
            row_add(row, STYLE_PLAIN, "%s", piece);
            g_assert_cmpint(editor_column(editor), ==, row->width);
            g_assert_cmpuint(editor_offset_at(editor, 0, column), ==, start);
            g_assert_cmpuint(editor_destination(editor, MOVE_LEFT), ==, start + (*piece == 'b' ? 2 : 0));
        }
    }
}

TEST(finding_text, "/editor/find-goes-round-and-minds-case-only-with-a-capital")
{
    g_autoptr(Editor) editor = editor_showing("Tile tile‸ x");
    g_assert_true(editor_find(editor, "tile", editor->cursor, false));
    assert_shows(editor, "⌈Tile‸ tile x");
    g_assert_true(editor_find(editor, "tile", 0, true));
    assert_shows(editor, "Tile ⌈tile‸ x");
    g_assert_false(editor_find(editor, "TILE", 0, false));
    g_assert_cmpint(editor_replace_all(editor, &(Stretch){0, 11}, 1, "tile", "tiles"), ==, 2);
    g_assert_cmpstr(text_bytes(editor->text), ==, "tiles tiles x");
}

static void edit_at_random(Editor *editor, GRand *random)
{
    static const char *const pieces[] = {"/*",   "*/", "\"",   "{",   "}", " ", "x", "//@ let n = (1)",
                                         "\xE9", "漢", "R\"(", ")\"", "\\"};
    void (*const edits[])(Editor *) = {
        editor_break_line, backspace,       paste_lines,           editor_cut,
        editor_indent,     editor_unindent, editor_toggle_comment, editor_duplicate_lines};
    size_t place = g_rand_int_range(random, 0, (int)text_length(editor->text) + 1);
    editor_select(editor, place - MIN(place, (size_t)g_rand_int_range(random, 0, 2) * 9), place);
    if (g_rand_boolean(random))
        editor_type(editor, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    else
        edits[g_rand_int_range(random, 0, G_N_ELEMENTS(edits))](editor);
}

static void assert_like_a_fresh_one(const Editor *editor)
{
    g_autoptr(Editor) fresh = editor_new(text_bytes(editor->text));
    g_assert_cmpint(text_line_count(editor->text), ==, text_line_count(fresh->text));
    for (int line = 0; line < text_line_count(fresh->text); line++)
        g_assert_cmpuint(text_line_start(editor->text, line), ==, text_line_start(fresh->text, line));
    size_t end = text_length(fresh->text), from = end - MIN(end, 500);
    g_autoptr(GArray) kept = syntax_spans(editor->syntax, editor->text, from, end);
    g_autoptr(GArray) anew = syntax_spans(fresh->syntax, fresh->text, from, end);
    g_assert_cmpuint(kept->len, ==, anew->len);
    for (guint i = 0; i < kept->len; i++) {
        g_assert_cmpuint(g_array_index(kept, Span, i).to, ==, g_array_index(anew, Span, i).to);
        g_assert_cmpint(g_array_index(kept, Span, i).style, ==, g_array_index(anew, Span, i).style);
    }
}

TEST(random_edits, "/editor/random-edits-keep-lines-and-colours-right-and-can-all-be-undone")
{
    g_autoptr(GString) start = g_string_new(NULL);
    for (int i = 0; i < 200; i++)
        g_string_append(start, i % 3 ? "    y[i] = 2.0f * x[i]; // \xE9\r\n" : "#define A \"b\"\n");
    g_autoptr(Editor) editor = editor_new(start->str);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int i = 0; i < 1500; i++) {
        edit_at_random(editor, random);
        assert_like_a_fresh_one(editor);
    }
    g_autofree char *edited = g_strdup(text_bytes(editor->text));
    while (editor_undo(editor))
        continue;
    g_assert_cmpstr(text_bytes(editor->text), ==, start->str);
    g_assert_cmpuint(text_state(editor->text), ==, 0);
    while (editor_redo(editor))
        continue;
    g_assert_cmpstr(text_bytes(editor->text), ==, edited);
}

TEST(random_travels, "/editor/undo-and-redo-among-random-edits-always-give-the-text-of-that-moment")
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Editor) editor = editor_showing("f() {\r\n\tg(); // caf\xE9\n}‸");
        // The text after each step, of which those past `now` are undone.
        g_autoptr(GPtrArray) moments = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(moments, g_strdup(text_bytes(editor->text)));
        for (int i = 0, now = 0; i < 400; i++) {
            guint64 state = text_state(editor->text);
            int choice = g_rand_int_range(random, 0, 10);
            if (choice < 3) {
                g_assert_cmpint(editor_undo(editor), ==, now > 0);
                now = MAX(now - 1, 0);
            } else if (choice < 5) {
                g_assert_cmpint(editor_redo(editor), ==, now + 1 < (int)moments->len);
                now = MIN(now + 1, (int)moments->len - 1);
            } else {
                edit_at_random(editor, random);
            }
            if (choice >= 5 && text_state(editor->text) != state) {
                g_ptr_array_set_size(moments, ++now);
                g_ptr_array_add(moments, g_strdup(text_bytes(editor->text)));
            }
            g_assert_cmpstr(text_bytes(editor->text), ==, moments->pdata[now]);
            g_assert_cmpuint(editor_to(editor), <=, text_length(editor->text));
        }
    }
}
