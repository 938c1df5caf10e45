// The lessons, searched as you type, with the chosen one's text beside them.
#include "tui/editor/syntax.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"

enum { IN_NAME, IN_SUMMARY, IN_TEXT, NOWHERE };

static int where_found(const Dialog *dialog, const Snippet *snippet)
{
    g_autofree char *heading = g_strjoin(" ", snippet->name, snippet->group, snippet->summary, NULL);
    g_autofree char *whole = g_strjoin(" ", heading, snippet->text, NULL);
    return dialog_matches(dialog, snippet->name) ? IN_NAME
           : dialog_matches(dialog, heading)     ? IN_SUMMARY
           : dialog_matches(dialog, whole)       ? IN_TEXT
                                                 : NOWHERE;
}

static void fill_gallery(App *, Dialog *dialog)
{
    for (int place = IN_NAME; place < NOWHERE; place++) {
        EACH (Snippet, snippet, snippets()) {
            if (where_found(dialog, snippet) != place)
                continue;
            if (snippet == snippet_named(dialog_text(dialog)))
                dialog->selected = (int)dialog->choices->len;
            dialog_add_choice(dialog, snippet->group, snippet->name, snippet->summary, snippet);
        }
    }
}

static void preview_snippet(const Choice *choice, Sheet *sheet, int height)
{
    const char *bytes = ((const Snippet *)choice->value)->text;
    g_autoptr(Text) text = text_new(bytes, NULL, NULL);
    Syntax *syntax = syntax_new();
    for (int line = 0; line < MIN(text_line_count(text), height); line++) {
        size_t at = text_line_start(text, line), end = text_line_end(text, line);
        g_autoptr(GArray) spans = syntax_spans(syntax, text, at, end);
        Row *row = sheet_row(sheet, 1);
        for (guint i = 0; i < spans->len; i++) {
            const Span *span = &g_array_index(spans, Span, i);
            size_t from = CLAMP(span->from, at, end), to = CLAMP(span->to, from, end);
            row_add_text(row, STYLE_PLAIN, bytes + at, from - at);
            row_add_text(row, span->style, bytes + from, to - from);
            at = to;
        }
        row_add_text(row, STYLE_PLAIN, bytes + at, end - at);
    }
    syntax_free(syntax);
}

static void open_lesson(App *app, Dialog *dialog, const Choice *choice)
{
    if (choice)
        open_source(app, source_from_snippet(choice->value));
    else
        app->dialog = dialog;
}

void show_gallery(App *app, int)
{
    dialog_list(app, "Lessons: type to search", fill_gallery, open_lesson)->preview = preview_snippet;
}
