#include "runtime/source/unit.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "runtime/legacy/legacy.h"

enum { MAX_INCLUDE_DEPTH = 200 };

typedef struct {
    Unit *unit;
    GStrv include_folders;
    GHashTable *by_path;
    int depth;
} Loader;

static void source_file_free(SourceFile *file)
{
    outline_free(file->outline);
    g_hash_table_unref(file->headers);
    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

char *included_name(const Token *name)
{
    return g_strndup(name->text + 1, MAX(name->length - 2, 0));
}

static char *existing_file(const Loader *loader, const char *folder, const char *name)
{
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    if (!g_path_is_absolute(name))
        g_ptr_array_add(loader->unit->header_paths, g_canonicalize_filename(path, "/"));
    return realpath(path, NULL);
}

static void load_file(Loader *loader, SourceFile *file, const char *folder);

// It is split like a header of the user's. Those that it includes in turn, with no `folder`, are ours too.
static SourceFile *load_stand_in(Loader *loader, const char *name, int line, const char *folder)
{
    StandIn stand_in = legacy_header(name);
    SourceFile *header = stand_in.text ? g_hash_table_lookup(loader->by_path, stand_in.name) : NULL;
    if (header || !stand_in.text)
        return header;
    if (folder)
        finding_add(loader->unit->notes, SEVERITY_NOTE, "legacy", loader->depth == 1 ? line : 0, "%s",
                    stand_in.note);
    header = g_memdup2(&(SourceFile){.path = g_strdup(stand_in.name), .text = g_strdup(stand_in.text)},
                       sizeof *header);
    g_hash_table_insert(loader->by_path, header->path, header);
    load_file(loader, header, NULL);
    return header;
}

static SourceFile *load_header(Loader *loader, const Token *name_token, const char *folder, bool verbatim)
{
    g_autofree char *name = included_name(name_token);
    bool quoted = *name_token->text == '"';
    g_autofree char *path = quoted && folder ? existing_file(loader, folder, name) : NULL;
    for (GStrv other = loader->include_folders; folder && !path && other && *other; other++)
        path = existing_file(loader, *other, name);
    if (!path)
        return load_stand_in(loader, name, name_token->line, folder);
    SourceFile *header = g_hash_table_lookup(loader->by_path, path);
    if (header)
        return header;
    GStatBuf status;
    g_autofree char *bytes = NULL;
    gsize length;
    if (loader->depth > MAX_INCLUDE_DEPTH || g_stat(path, &status) != 0 ||
        status.st_size > MAX_SOURCE_BYTES || !g_file_get_contents(path, &bytes, &length, NULL)) {
        loader->unit->has_unseen_includes = true;
        return NULL;
    }
    header = g_new0(SourceFile, 1);
    *header = (SourceFile){.path = g_steal_pointer(&path),
                           .text = g_utf8_make_valid(bytes, (gssize)length),
                           .is_verbatim = verbatim || !quoted};
    g_hash_table_insert(loader->by_path, header->path, header);
    g_autofree char *its_folder = g_path_get_dirname(header->path);
    load_file(loader, header, its_folder);
    return header;
}

static bool opens_namespace(const Token *brace, const Token *first)
{
    const Token *before = brace - 1;
    while (before > first && !token_is(before, "namespace") &&
           (before->kind == TOKEN_NAME || token_is(before, "::")))
        before--;
    return before >= first && (token_is(before, "namespace") || brace[-1].kind == TOKEN_STRING);
}

static GArray *lex_as_of_today(Unit *unit, SourceFile *file)
{
    GArray *tokens = lex_code(file->text, strlen(file->text));
    guint first_note = unit->notes->len;
    char *text = legacy_rewrite(file->text, (Token *)tokens->data, unit->notes);
    if (!text)
        return tokens;
    for (guint i = first_note; file != unit->source && i < unit->notes->len; i++)
        ((Finding *)unit->notes->pdata[i])->line = 0;
    g_array_unref(tokens);
    g_free(file->text);
    file->text = text;
    return lex_code(text, strlen(text));
}

static void load_file(Loader *loader, SourceFile *file, const char *folder)
{
    Unit *unit = loader->unit;
    GArray *tokens = lex_as_of_today(unit, file);
    file->headers = g_hash_table_new(NULL, NULL);
    loader->depth++;
    int braces = 0; // open, other than those of namespaces
    const Token *first = (Token *)tokens->data;
    for (const Token *token = first; token->kind != TOKEN_END; token++) {
        if (!token->in_directive) {
            braces +=
                token_is(token, "{") && (braces > 0 || token == first || !opens_namespace(token, first));
            braces -= token_is(token, "}") && braces > 0;
        } else if (token->starts_directive && token_is(token + 1, "define") && token[2].kind == TOKEN_NAME) {
            vocabulary_define(&unit->vocabulary, token + 2);
        } else if (token->starts_directive && token_is(token + 1, "include")) {
            if (token[2].kind == TOKEN_STRING)
                g_hash_table_insert(file->headers, (char *)token[2].text,
                                    load_header(loader, token + 2, folder, file->is_verbatim || braces > 0));
            else
                unit->has_unseen_includes = true;
        }
    }
    loader->depth--;
    file->outline = outline_new(tokens, unit->vocabulary.macros);
    if (!file->is_verbatim)
        sides_assign(file->outline, &unit->vocabulary);
    g_ptr_array_add(unit->files, file);
}

Unit *unit_load(const Request *request, GStrv include_folders)
{
    Unit *unit = g_new0(Unit, 1);
    unit->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
    unit->header_paths = g_ptr_array_new_with_free_func(g_free);
    unit->vocabulary = vocabulary_new();
    unit->notes = findings_new();
    unit->source = g_new0(SourceFile, 1);
    unit->source->path = g_strdup(request->name);
    unit->source->text = g_strdup(request->source);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {.unit = unit, .include_folders = include_folders, .by_path = by_path};
    load_file(&loader, unit->source, request->folder);
    unit->legacy_prelude = legacy_prelude(unit);
    return unit;
}

void unit_free(Unit *unit)
{
    g_ptr_array_unref(unit->files);
    g_ptr_array_unref(unit->header_paths);
    vocabulary_clear(&unit->vocabulary);
    g_ptr_array_unref(unit->notes);
    g_free(unit->legacy_prelude);
    g_free(unit);
}

static int place_of_name(const Outline *outline, const Declaration *declaration, const char *name)
{
    if (declaration->name >= 0 && token_is(&outline->code[declaration->name], name))
        return declaration->name;
    if (declaration->shape == SHAPE_FUNCTION)
        return -1;
    g_autoptr(GArray) names = outline_declared_names(outline, declaration);
    for (guint i = 0; i < names->len; i++)
        if (token_is(&outline->code[g_array_index(names, int, i)], name))
            return g_array_index(names, int, i);
    return -1;
}

Found unit_find(const Unit *unit, const char *name, Side side, Shape shape)
{
    Found found = {0};
    EACH (SourceFile, file, unit->files) {
        EACH (Declaration, declaration, file->outline->declarations) {
            if (declaration->side != side || declaration->shape != shape)
                continue;
            int place = place_of_name(file->outline, declaration, name);
            if (place >= 0 && (!found.declaration || (found.declaration->body < 0 && declaration->body >= 0)))
                found = (Found){file->outline, declaration, place};
        }
    }
    return found;
}

bool unit_mentions(const Unit *unit, const char *name)
{
    EACH (SourceFile, file, unit->files)
        for (const Token *token = (Token *)file->outline->tokens->data; token->kind != TOKEN_END; token++)
            if (token_is(token, name))
                return true;
    return false;
}
