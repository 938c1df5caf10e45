#include "runtime/source/host_macros.h"

#include "runtime/source/rewrite.h"

#define ALIAS "__WARPBOX_HOST_"

static bool is_condition(const Token *hash)
{
    return hash->starts_directive && token_is_any(hash + 1, "if ifdef ifndef elif elifdef elifndef");
}

bool unit_has_conditions(const Unit *unit)
{
    EACH (SourceFile, file, unit->files)
        for (const Token *token = (Token *)file->outline->tokens->data; token->kind != TOKEN_END; token++)
            if (is_condition(token))
                return true;
    return false;
}

static char *header_question(const Token *has_include)
{
    const Token *name = has_include + 2;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name->text, name->length);
    return g_strconcat(HEADER_QUESTION, digest, NULL);
}

static void write_directive(GString *out, const Token *hash)
{
    for (const Token *token = hash, *end = directive_end(hash); token <= end; token++) {
        if (token > hash && token->text != token_end(token - 1))
            g_string_append_c(out, ' ');
        // The toolkit's headers must not see it, as they are not being read by nvcc.
        if (token_is(token, "__CUDA_ARCH__"))
            g_string_append(out, "__WARPBOX_ARCH__");
        else
            g_string_append_len(out, token->text, token->length);
    }
    g_string_append_c(out, '\n');
}

static bool bears_on_macros(const Token *hash)
{
    return is_condition(hash) || token_is_any(hash + 1, "else endif define undef include") ||
           (token_is(hash + 1, "pragma") && token_is(hash + 2, "once"));
}

// An #elif is read only if nothing since its #if was, so one mark before the #if serves them all.
static GHashTable *names_tested_by_each_if(const Token *tokens)
{
    GHashTable *tested = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (const Token *hash = tokens; hash->kind != TOKEN_END; hash++) {
        if (nesting_change(hash) > 0) {
            g_ptr_array_add(open, g_ptr_array_new());
            g_hash_table_insert(tested, (void *)hash, open->pdata[open->len - 1]);
        } else if (nesting_change(hash) < 0 && open->len) {
            g_ptr_array_remove_index(open, open->len - 1);
        }
        if (!is_condition(hash) || !open->len)
            continue;
        for (const Token *name = hash + 2, *end = directive_end(hash); name <= end; name++)
            if (name->kind == TOKEN_NAME && !token_is_any(name, "defined __has_include __VA_ARGS__"))
                g_ptr_array_add(open->pdata[open->len - 1], (void *)name);
    }
    return tested;
}

static void ask_for_headers(GString *out, const Token *tokens)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (!is_has_include(token))
            continue;
        g_autofree char *question = header_question(token);
        g_string_append_printf(out, "#if __has_include(%.*s)\n#define %s 1\n#else\n#define %s 0\n#endif\n",
                               token[2].length, token[2].text, question, question);
    }
}

char *host_macros_probe(const char *host_text, int architecture)
{
    g_autoptr(GArray) array = lex_code(host_text, strlen(host_text));
    const Token *tokens = (Token *)array->data;
    g_autoptr(GHashTable) tested = names_tested_by_each_if(tokens);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "#define __WARPBOX_ARCH__ %d0\n", architecture);
    ask_for_headers(out, tokens);
    for (const Token *hash = tokens; hash->kind != TOKEN_END; hash++) {
        if (!hash->starts_directive || !bears_on_macros(hash))
            continue;
        const GPtrArray *names = g_hash_table_lookup(tested, hash);
        if (names) {
            g_string_append(out, "#define " TESTED_MARK);
            EACH (Token, name, names)
                g_string_append_printf(out, " %.*s", name->length, name->text);
            g_string_append(out, "\n#undef " TESTED_MARK "\n");
        }
        write_directive(out, hash);
    }
    return g_string_free(out, FALSE);
}

// Most macros go by an alias, as a name such as __SSE2__ or a header's guard would mislead the toolkit's
// headers. These need their own: those that the program defines, and plain ones that it uses outside an #if.
static GHashTable *names_needed_as_they_are(const Unit *unit)
{
    GHashTable *names = names_new();
    EACH (SourceFile, file, unit->files) {
        for (const Token *token = (Token *)file->outline->tokens->data; token->kind != TOKEN_END; token++) {
            if (is_condition(token))
                token = directive_end(token);
            else if (token->starts_directive && token_is_any(token + 1, "define undef"))
                names_add(names, token + 2, token + 3);
            else if (*token->text != '_')
                names_add(names, token, token + 1);
        }
    }
    return names;
}

static void write_definition(GString *out, const char *line, GHashTable *aliases)
{
    Lexer lexer = lexer_start(line, strlen(line));
    Token name = lexer_next(&lexer);
    const char *alias = token_lookup(aliases, &name);
    // What NVRTC has of its own, such as __host__ or assert, is made for the device.
    if (alias)
        g_string_append_printf(out, "#ifdef %.*s\n#define %s %.*s\n#else\n#define ", name.length, name.text,
                               alias, name.length, name.text);
    else
        g_string_append_printf(out, "#ifndef %.*s\n#define ", name.length, name.text);
    for (Token token = name; token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        const char *other = token_lookup(aliases, &token);
        g_string_append_len(out, line, (other ? token.text : token_end(&token)) - line);
        g_string_append(out, other ? other : "");
        line = token_end(&token);
    }
    g_string_append(out, "\n#endif\n");
}

// A library that knows NVRTC expects it to lack the host's macros.
static bool has_library_for_nvrtc(const Unit *unit)
{
    EACH (SourceFile, file, unit->files)
        if (file->is_verbatim && strstr(file->text, "__CUDACC_RTC__"))
            return true;
    return false;
}

void host_macros_take(Unit *unit, const char *answer)
{
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    g_autoptr(GHashTable) needed = *answer ? names_needed_as_they_are(unit) : NULL;
    HostMacros *macros = &unit->host_macros;
    macros->aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    macros->spares_libraries = has_library_for_nvrtc(unit);
    for (GStrv line = lines; *line && **line; line++) {
        g_autofree char *name = g_strndup(*line, strcspn(*line, " ("));
        if (!g_hash_table_contains(needed, name))
            g_hash_table_insert(macros->aliases, g_strdup(name), g_strconcat(ALIAS, name, NULL));
    }
    GString *prelude = g_string_new(NULL);
    for (GStrv line = lines; *line && **line; line++)
        write_definition(prelude, *line, macros->aliases);
    macros->prelude = g_string_free(prelude, FALSE);
}

const char *host_macros_alias(const Unit *unit, const SourceFile *file, const Token *name)
{
    const HostMacros *macros = &unit->host_macros;
    if (!macros->aliases || (file->is_verbatim && macros->spares_libraries))
        return NULL;
    g_autofree char *question = is_has_include(name) ? header_question(name) : NULL;
    return question ? g_hash_table_lookup(macros->aliases, question) : token_lookup(macros->aliases, name);
}
