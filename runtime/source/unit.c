#include "runtime/source/unit.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "runtime/legacy/legacy.h"
#include "runtime/source/redefine.h"

enum { MAX_INCLUDE_DEPTH = 200 };

typedef struct {
    Unit *unit;
    GStrv include_folders, settings;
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

bool is_include(const Token *hash)
{
    return hash->starts_directive && token_is(hash + 1, "include") && hash[2].kind == TOKEN_STRING;
}

bool is_has_include(const Token *token)
{
    return token->in_directive && token_is(token, "__has_include") && token_is(token + 1, "(") &&
           token[2].kind == TOKEN_STRING && token_is(token + 3, ")");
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

static char *find_header(const Loader *loader, const Token *name_token, const char *folder)
{
    g_autofree char *name = included_name(name_token);
    char *path = *name_token->text == '"' && folder ? existing_file(loader, folder, name) : NULL;
    for (GStrv other = loader->include_folders; folder && !path && other && *other; other++)
        path = existing_file(loader, *other, name);
    return path;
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
    g_autofree char *path = find_header(loader, name_token, folder);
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

// Takes `text`, unless it is NULL, in place of the file's, and returns the tokens that it then has.
static GArray *replace_text(SourceFile *file, GArray *tokens, char *text)
{
    if (!text)
        return tokens;
    g_array_unref(tokens);
    g_free(file->text);
    file->text = text;
    return lex_code(text, strlen(text));
}

// The compilers get local headers under other names, so they would find none. NULL if none is asked for.
static char *with_local_headers_found(const Loader *loader, const char *text, const Token *tokens,
                                      const char *folder)
{
    char *answered = NULL;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        g_autofree char *path = is_has_include(token) ? find_header(loader, token + 2, folder) : NULL;
        if (!path)
            continue;
        answered = answered ? answered : g_strdup(text);
        for (const Token *part = token; part <= token + 3; part++)
            memset(answered + (part->text - text), ' ', part->length);
        answered[token->text - text] = '1';
    }
    return answered;
}

static GArray *lex_as_compiled(const Loader *loader, SourceFile *file, const char *folder)
{
    Unit *unit = loader->unit;
    GArray *tokens = lex_code(file->text, strlen(file->text));
    tokens = replace_text(file, tokens,
                          with_local_headers_found(loader, file->text, (Token *)tokens->data, folder));
    if (loader->settings)
        tokens = replace_text(file, tokens, redefine(file->text, (Token *)tokens->data, loader->settings));
    guint first_note = unit->notes->len;
    tokens = replace_text(file, tokens, legacy_rewrite(file->text, (Token *)tokens->data, unit->notes));
    for (guint i = first_note; file != unit->source && i < unit->notes->len; i++)
        ((Finding *)unit->notes->pdata[i])->line = 0;
    return tokens;
}

static void add_declared(Unit *unit, Found found)
{
    g_autofree char *name = token_dup(&found.outline->code[found.name]);
    GArray *all = g_hash_table_lookup(unit->declared, name);
    if (!all)
        g_hash_table_insert(unit->declared, g_steal_pointer(&name),
                            all = g_array_new(FALSE, FALSE, sizeof found));
    g_array_append_val(all, found);
}

static void mark_bases(const Unit *unit, const Outline *outline, const Declaration *type)
{
    int colon = type->shape == SHAPE_TYPE ? outline_find(outline, type->head, type->body, ":") : -1;
    for (int at = colon; colon >= 0 && at < type->body; at++) {
        const GArray *all = token_lookup(unit->declared, &outline->code[at]);
        for (guint i = 0; all && i < all->len; i++)
            ((Declaration *)g_array_index(all, Found, i).declaration)->is_base = true;
    }
    EACH (Declaration, member, type->members)
        mark_bases(unit, outline, member);
}

static void index_declarations(Unit *unit, const Outline *outline)
{
    EACH (Declaration, declaration, outline->declarations) {
        mark_bases(unit, outline, declaration);
        if (declaration->name >= 0)
            add_declared(unit, (Found){outline, declaration, declaration->name});
        if (declaration->shape == SHAPE_FUNCTION)
            continue;
        g_autoptr(GArray) names = outline_declared_names(outline, declaration);
        for (guint i = 0; i < names->len; i++)
            add_declared(unit, (Found){outline, declaration, g_array_index(names, int, i)});
    }
}

static void load_file(Loader *loader, SourceFile *file, const char *folder)
{
    Unit *unit = loader->unit;
    GArray *tokens = lex_as_compiled(loader, file, folder);
    file->headers = g_hash_table_new(NULL, NULL);
    loader->depth++;
    int braces = 0; // open, other than those of namespaces
    const Token *first = (Token *)tokens->data;
    for (const Token *token = first; token->kind != TOKEN_END; token++) {
        if (!token->in_directive) {
            braces +=
                token_is(token, "{") && (braces > 0 || token == first || !opens_namespace(token, first));
            braces -= token_is(token, "}") && braces > 0;
        } else if (is_define(token)) {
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
    if (file->outline->too_deep)
        finding_add(unit->notes, SEVERITY_ERROR, "limit", file == unit->source ? file->outline->too_deep : 0,
                    "Brackets in %s are nested more than %d deep.", file->path, MAX_NESTING);
    index_declarations(unit, file->outline);
    g_ptr_array_add(unit->files, file);
}

Unit *unit_load(const Request *request, GStrv include_folders)
{
    return unit_load_redefined(request, include_folders, NULL);
}

Unit *unit_load_redefined(const Request *request, GStrv include_folders, GStrv settings)
{
    Unit *unit = g_new0(Unit, 1);
    unit->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
    unit->header_paths = g_ptr_array_new_with_free_func(g_free);
    unit->vocabulary = vocabulary_new();
    unit->declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    unit->mentioned = names_new();
    unit->notes = findings_new();
    unit->source = g_new0(SourceFile, 1);
    unit->source->path = g_strdup(request->name);
    unit->source->text = g_strdup(request->source);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {
        .unit = unit, .include_folders = include_folders, .settings = settings, .by_path = by_path};
    load_file(&loader, unit->source, request->folder);
    legacy_provide(unit);
    return unit;
}

void unit_free(Unit *unit)
{
    g_ptr_array_unref(unit->files);
    g_ptr_array_unref(unit->header_paths);
    vocabulary_clear(&unit->vocabulary);
    g_hash_table_unref(unit->declared);
    g_hash_table_unref(unit->mentioned);
    g_ptr_array_unref(unit->notes);
    g_clear_pointer(&unit->host_macros.aliases, g_hash_table_unref);
    g_free(unit->host_macros.prelude);
    g_free(unit->legacy_prelude);
    g_free(unit->legacy_names);
    g_free(unit);
}

const GArray *unit_declarations(const Unit *unit, const char *name)
{
    return g_hash_table_lookup(unit->declared, name);
}

Found unit_find(const Unit *unit, const char *name, Side side, Shape shape)
{
    Found found = {};
    const GArray *all = unit_declarations(unit, name);
    for (guint i = 0; all && i < all->len; i++) {
        Found next = g_array_index(all, Found, i);
        if (next.declaration->side != side || next.declaration->shape != shape)
            continue;
        if (next.declaration->body >= 0)
            return next;
        found = found.declaration ? found : next;
    }
    return found;
}

bool unit_mentions(const Unit *unit, const char *name)
{
    if (!g_hash_table_size(unit->mentioned)) {
        EACH (SourceFile, file, unit->files) {
            const Token *tokens = (Token *)file->outline->tokens->data;
            names_add(unit->mentioned, tokens, tokens + file->outline->tokens->len);
        }
    }
    return g_hash_table_contains(unit->mentioned, name);
}
