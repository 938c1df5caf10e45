#include "runtime/source/redefine.h"

#include "runtime/source/rewrite.h"

// `#ifndef X` and then `#define X`, as a header's guard or a macro's default has.
static bool is_guard(const Token *hash)
{
    return token_is(hash + 1, "ifndef") && directive_end(hash) == hash + 2 && is_define(hash + 3) &&
           tokens_equal(hash + 2, hash + 5);
}

static void add_always_defined(const SourceFile *file, GHashTable *visited, GHashTable *names)
{
    if (!file || !g_hash_table_add(visited, (void *)file))
        return;
    int doubts = 0; // conditionals that are open, from the outermost that is no guard
    for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
        if (!hash->starts_directive)
            continue;
        if (nesting_change(hash) > 0)
            doubts += doubts || !is_guard(hash);
        else if (doubts)
            doubts += nesting_change(hash);
        else if (begins_other_branch(hash))
            doubts = 1;
        else if (is_define(hash))
            names_add(names, hash + 2, hash + 3);
        else if (is_include(hash))
            add_always_defined(g_hash_table_lookup(file->headers, hash[2].text), visited, names);
    }
}

GStrv redefine_choose(const Unit *unit, GStrv settings)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = names_new();
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    if (*settings)
        add_always_defined(unit->source, visited, names);
    for (; *settings; settings++)
        if (token_lookup(names, &(Token){TOKEN_NAME, (int)strcspn(*settings, "="), .text = *settings}))
            g_strv_builder_add(chosen, *settings);
    return g_strv_builder_end(chosen);
}

static const char *last_value(GStrv settings, const Token *name)
{
    const char *value = NULL;
    for (; *settings; settings++)
        if (strncmp(*settings, name->text, name->length) == 0 && (*settings)[name->length] == '=')
            value = *settings + name->length + 1;
    return value;
}

char *redefine(const char *text, const Token *tokens, GStrv settings)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const Token *hash = tokens; hash->kind != TOKEN_END; hash++) {
        const char *value = is_define(hash) ? last_value(settings, hash + 2) : NULL;
        if (!value)
            continue;
        g_string_append_len(out, text, token_end(hash + 2) - text);
        for (text = token_end(hash + 2); text < token_end(directive_end(hash)); text++)
            g_string_append(out, *text == '\n' ? " \\\n" : "");
        g_autofree char *one_line = g_strdelimit(g_strdup(value), "\r\n", ' ');
        g_string_append_printf(out, " %s", one_line);
    }
    return out->len ? g_strconcat(out->str, text, NULL) : NULL;
}
