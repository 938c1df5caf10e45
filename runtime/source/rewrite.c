#include "runtime/source/rewrite.h"

typedef struct {
    const char *from, *to;
    char *text;
    bool in_directive;
} Edit;

struct Rewrite {
    GArray *edits;
};

typedef struct {
    GString *out;
    Layout layout;
    const char *copied_to; // in the source: all before this has its place in `out`
    bool in_directive;
    bool has_added_lines;
} Writer;

static void edit_clear(Edit *edit)
{
    g_free(edit->text);
}

Rewrite *rewrite_new(void)
{
    Rewrite *rewrite = g_new(Rewrite, 1);
    rewrite->edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_array_set_clear_func(rewrite->edits, (GDestroyNotify)edit_clear);
    return rewrite;
}

void rewrite_replace(Rewrite *rewrite, const Token *first, const Token *last, const char *text)
{
    Edit edit = {first->text, token_end(last), g_strdup(text), first->in_directive};
    g_array_append_val(rewrite->edits, edit);
}

void rewrite_insert_before(Rewrite *rewrite, const Token *token, const char *text)
{
    Edit edit = {token->text, token->text, g_strdup(text), token->in_directive};
    g_array_append_val(rewrite->edits, edit);
}

const Token *directive_end(const Token *hash)
{
    while (hash[1].in_directive && !hash[1].starts_directive)
        hash++;
    return hash;
}

// Turns the source up to the token into blanks, one for each character.
static void pad_exactly(Writer *writer, const Token *token)
{
    const char *at = writer->copied_to;
    bool continues = token->in_directive && !token->starts_directive;
    // After each directive, as the #line before may have been in a branch that is not taken.
    if (writer->has_added_lines && writer->in_directive && !continues) {
        g_string_append_printf(writer->out, "\n#line %d\n", token->line);
        for (at = token->text; at[-1] != '\n';)
            at--;
    }
    for (const char *newline; (newline = memchr(at, '\n', token->text - at)); at = newline + 1)
        g_string_append(writer->out, continues ? " \\\n" : "\n");
    for (; at < token->text; at++)
        if ((*at & 0xC0) != 0x80)
            g_string_append_c(writer->out, ' ');
}

static void write_at(Writer *writer, const Token *token, const char *text, gssize length)
{
    if (writer->layout == LAYOUT_EXACT)
        pad_exactly(writer, token);
    else if (token->starts_directive || writer->in_directive != token->in_directive)
        g_string_append_c(writer->out, '\n');
    else if (token->text != writer->copied_to)
        g_string_append_c(writer->out, ' ');
    g_string_append_len(writer->out, text, length);
    writer->in_directive = token->in_directive;
    writer->copied_to = token->text;
}

static void write_edit(Writer *writer, const Token *token, const Edit *edit)
{
    write_at(writer, token, edit->text, -1);
    // A replacement within a line takes the room of what it replaces.
    if (!memchr(edit->from, '\n', edit->to - edit->from))
        writer->copied_to = edit->to;
    if (g_str_has_prefix(edit->text, "\n#"))
        writer->in_directive = writer->has_added_lines = true;
}

static int by_place(const void *a, const void *b)
{
    const Edit *left = a, *right = b;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    return (left->to != left->from) - (right->to != right->from);
}

char *rewrite_finish(Rewrite *rewrite, const char *source, const Token *tokens, Layout layout)
{
    g_autoptr(GArray) edits = rewrite->edits;
    g_free(rewrite);
    g_array_sort(edits, by_place);
    Writer writer = {
        .out = g_string_new(NULL), .layout = layout, .copied_to = lexer_start(source, strnlen(source, 3)).at};
    const char *dropped_to = source, *directive_dropped_to = source;
    guint next = 0;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token->starts_directive && token->text < dropped_to && token_is_any(token + 1, "pragma include"))
            directive_dropped_to = token_end(directive_end(token));
        const char **limit = token->in_directive ? &directive_dropped_to : &dropped_to;
        for (; next < edits->len && g_array_index(edits, Edit, next).from <= token->text; next++) {
            const Edit *edit = &g_array_index(edits, Edit, next);
            if (edit->from < *limit ||
                (next && by_place(edit - 1, edit) == 0 && g_str_equal(edit[-1].text, edit->text)))
                continue;
            if (*edit->text)
                write_edit(&writer, token, edit);
            *limit = edit->to;
        }
        if (token->text >= *limit) {
            write_at(&writer, token, token->text, token->length);
            writer.copied_to = token_end(token);
        }
    }
    g_string_append_c(writer.out, '\n');
    return g_string_free(writer.out, FALSE);
}
