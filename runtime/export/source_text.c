#include "runtime/export/exporter.h"
#include "runtime/source/rewrite.h"

typedef struct {
    const char *from, *to;
    const SourceFile *header; // that goes in its place, or NULL
} Cut;

typedef struct {
    GString *out;
    bool keeps_host_code;
    GHashTable *defined; // macros that the command line or an options line gives
    GHashTable *written; // of SourceFile
} Writer;

static void add_cut(GArray *cuts, const Token *first, const Token *last, const SourceFile *header)
{
    g_array_append_vals(cuts, &(Cut){first->text, token_end(last), header}, 1);
}

// Its directives stay, as they do for NVRTC: a kernel further down may use a macro that main() defines.
static void cut_declaration(GArray *cuts, const Outline *outline, const Declaration *declaration)
{
    const Token *first = outline_token(outline, declaration->first),
                *last = &outline->code[declaration->last];
    for (const Token *token = first; token->text < last->text; token++) {
        if (!token->starts_directive || token_is_any(token + 1, "pragma include"))
            continue;
        if (first < token)
            add_cut(cuts, first, token - 1, NULL);
        token = directive_end(token);
        first = token + 1;
    }
    add_cut(cuts, first, last, NULL);
}

static void cut_host_code(GArray *cuts, const Outline *outline, const GPtrArray *declarations)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side == SIDE_HOST)
            cut_declaration(cuts, outline, declaration);
        else
            cut_host_code(cuts, outline, declaration->members);
    }
}

static void cut_directives(const Writer *writer, GArray *cuts, const SourceFile *file)
{
    for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
        if (!hash->starts_directive || !hash[1].in_directive || !hash[2].in_directive)
            continue;
        const SourceFile *header =
            token_is(hash + 1, "include") ? g_hash_table_lookup(file->headers, hash[2].text) : NULL;
        if (header || (token_is(hash + 1, "pragma") && token_is(hash + 2, "once")) ||
            (is_define(hash) && token_lookup(writer->defined, hash + 2)))
            add_cut(cuts, hash, directive_end(hash), header);
    }
}

static int compare_cuts(const void *first, const void *second)
{
    const char *a = ((const Cut *)first)->from, *b = ((const Cut *)second)->from;
    return (a > b) - (a < b);
}

// Returns where the text goes on: past the line's end, if the cut has left nothing on it.
static const char *close_gap(GString *out, const char *at)
{
    size_t length = out->len, blanks = strspn(at, " \t\r");
    while (length && strchr(" \t", out->str[length - 1]))
        length--;
    if ((length && out->str[length - 1] != '\n') || at[blanks] != '\n')
        return at;
    g_string_truncate(out, length);
    return at + blanks + 1;
}

static void write_file(const Writer *writer, const SourceFile *file)
{
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    Lexer lexer = lexer_start(file->text, strlen(file->text));
    const char *at = lexer.at;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_PLAN)
            add_cut(cuts, &token, &token, NULL);
    cut_directives(writer, cuts, file);
    if (!file->is_verbatim && !writer->keeps_host_code)
        cut_host_code(cuts, file->outline, file->outline->declarations);
    g_array_sort(cuts, compare_cuts);
    for (guint i = 0; i < cuts->len; i++) {
        const Cut *cut = &g_array_index(cuts, Cut, i);
        if (cut->from < at)
            continue;
        g_string_append_len(writer->out, at, cut->from - at);
        at = close_gap(writer->out, cut->to);
        if (cut->header && g_hash_table_add(writer->written, (void *)cut->header)) {
            write_file(writer, cut->header);
            // One with no guard, such as a table included inside a declaration, may be wanted again.
            if (!strstr(cut->header->text, "#pragma once") && !strstr(cut->header->text, "#if"))
                g_hash_table_remove(writer->written, cut->header);
        }
    }
    g_string_append(writer->out, at);
    if (!g_str_has_suffix(writer->out->str, "\n"))
        g_string_append_c(writer->out, '\n');
}

void export_source(const ExportInput *input, GString *out)
{
    g_autoptr(GHashTable) defined = names_new();
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    compile_options_write_macros(input->options, out);
    for (GStrv setting = input->request->settings; setting && *setting; setting++) {
        g_autofree char *option = g_strconcat("--define-macro=", *setting, NULL);
        if (g_ptr_array_find_with_equal_func(input->options->language, option, g_str_equal, NULL))
            g_hash_table_add(defined, g_strndup(*setting, strcspn(*setting, "=")));
    }
    g_string_append(out, input->unit->legacy_names);
    write_file(&(Writer){out, !input->schedule, defined, written}, input->unit->source);
}
