#include "runtime/source/directives.h"

#include "runtime/source/host_macros.h"

bool include_matches(const Token *name_token, const char *const *patterns, size_t count)
{
    g_autofree char *name = included_name(name_token);
    for (size_t i = 0; i < count; i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static const char *other_name(const SourceFile *file, const DirectiveRules *rules, const Token *name)
{
    const char *alias = rules->follows_host ? host_macros_alias(rules->follows_host, file, name) : NULL;
    return alias || !rules->renamed ? alias : rules->renamed(name);
}

void directives_rewrite(Rewrite *rewrite, const SourceFile *file, const DirectiveRules *rules)
{
    for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
        const char *other =
            hash->in_directive && hash->kind == TOKEN_NAME ? other_name(file, rules, hash) : NULL;
        if (other && !token_is_any(hash - 1, "define undef"))
            rewrite_replace(rewrite, hash, is_has_include(hash) ? hash + 3 : hash, other);
        if (!hash->starts_directive || directive_end(hash) < hash + 2)
            continue;
        const Token *name = hash + 2;
        if (token_is_any(hash + 1, "define undef")) {
            g_autofree char *macro = token_dup(name);
            if (rules->overridden && g_strv_contains((const char *const *)rules->overridden, macro))
                rewrite_replace(rewrite, hash, directive_end(hash), "");
        } else if (is_include(hash)) {
            const SourceFile *header = g_hash_table_lookup(file->headers, name->text);
            g_autofree char *known_as = header ? rules->header_name(header, rules->data) : NULL;
            g_autofree char *quoted = header ? g_strdup_printf("\"%s\"", known_as) : NULL;
            if (header)
                rewrite_replace(rewrite, name, name, quoted);
            else if (rules->is_dropped && rules->is_dropped(name))
                rewrite_replace(rewrite, name, name, rules->stand_in);
        }
    }
}

// The prelude is read first and then again in its place, so it ends before whatever would mind that.
static const Token *prelude_end(const SourceFile *source, bool (*is_wanted)(const Token *name))
{
    const Token *end = NULL;
    int conditionals = 0, braces = 0;
    bool wanted = false;
    for (const Token *token = (Token *)source->outline->tokens->data; token->kind != TOKEN_END; token++) {
        braces += token->in_directive ? 0 : token_is(token, "{") - token_is(token, "}");
        if ((!token->in_directive && conditionals) || token_is_any(token, "__CUDACC__ __NVCC__ __LINE__"))
            break;
        if (!token->starts_directive)
            continue;
        if (braces || token_is(token + 1, "undef"))
            break;
        conditionals += nesting_change(token);
        if (token_is(token + 1, "include")) {
            // A compiler would not notice an edit to a local header that it had precompiled.
            if (token[2].kind != TOKEN_STRING || g_hash_table_lookup(source->headers, token[2].text))
                break;
            wanted = wanted || is_wanted(token + 2);
        }
        if (wanted && conditionals == 0) {
            end = directive_end(token) + 1;
            wanted = false;
        }
    }
    return end;
}

char *directives_prelude(const SourceFile *source, const DirectiveRules *rules,
                         bool (*is_wanted)(const Token *name))
{
    const Token *end = prelude_end(source, is_wanted);
    if (!end)
        return NULL;
    g_autoptr(GArray) directives = g_array_new(TRUE, TRUE, sizeof(Token));
    for (const Token *token = (Token *)source->outline->tokens->data; token < end; token++) {
        if (token->starts_directive && token_is_any(token + 1, "pragma warning line"))
            token = directive_end(token);
        else if (token->in_directive)
            g_array_append_vals(directives, token, 1);
    }
    Rewrite *rewrite = rewrite_new();
    directives_rewrite(rewrite, source, rules);
    return rewrite_finish(rewrite, source->text, (Token *)directives->data, LAYOUT_COMPACT);
}
