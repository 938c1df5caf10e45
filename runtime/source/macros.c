#include "runtime/source/macros.h"

#include "runtime/source/mistake.h"
#include "runtime/source/rewrite.h"
#include "runtime/source/scope.h"

enum { MAX_DEPTH = 64, MAX_BYTES = 1 << 18 };

static void add_calls(GPtrArray *names, const Expression *expression)
{
    if (expression && expression->kind == EXPRESSION_CALL && !scope_has_function(expression->text))
        g_ptr_array_add(names, g_strdup(expression->text));
    for (int i = 0; expression && i < expression->operand_count; i++)
        add_calls(names, expression->operands[i]);
}

// Keeps pieces from running together into other tokens.
static void join(GString *out, const char *text, int length)
{
    if (out->len && length && !strchr("([ ", out->str[out->len - 1]) && !strchr(")],. ", *text))
        g_string_append_c(out, ' ');
    g_string_append_len(out, text, length);
}

// `follows` tells that `out` ends with the token before it, whose spacing is then kept.
static void append(GString *out, const Token *token, bool follows)
{
    if (follows && token_end(token - 1) == token->text)
        g_string_append_len(out, token->text, token->length);
    else
        join(out, token->text, token->length);
}

static char *text_between(const Token *from, const Token *to)
{
    GString *text = g_string_new(NULL);
    for (const Token *token = from; token < to; token++)
        append(text, token, token > from);
    return g_string_free(text, FALSE);
}

// From each macro's name to its definition, or to "" where that is of no use.
static GHashTable *definitions_in(const Unit *unit)
{
    GHashTable *definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH (SourceFile, file, unit->files) {
        for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
            if (!hash->starts_directive || !token_is_any(hash + 1, "define undef") ||
                hash[2].kind != TOKEN_NAME)
                continue;
            const Token *name = hash + 2;
            g_autofree char *text = text_between(name, directive_end(hash) + 1);
            const char *earlier = token_lookup(definitions, name);
            bool is_usable = is_define(hash) && g_str_has_prefix(text + name->length, "(") &&
                             (!earlier || g_str_equal(earlier, text));
            g_hash_table_insert(definitions, token_dup(name), g_strdup(is_usable ? text : ""));
        }
    }
    return definitions;
}

GStrv macros_called(const Plan *plan, const Unit *unit, GHashTable *in_options)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    EACH (Step, step, plan->steps)
        for (int i = 0; i < STEP_PART_COUNT; i++)
            add_calls(wanted, step_part(step, i)->expression);
    g_autoptr(GHashTable) definitions = wanted->len ? definitions_in(unit) : names_new();
    g_autoptr(GStrvBuilder) called = g_strv_builder_new();
    for (guint i = 0; i < wanted->len; i++) {
        const char *name = wanted->pdata[i], *definition = g_hash_table_lookup(definitions, name);
        if (!definition || !*definition || scope_has_function(name) ||
            g_hash_table_contains(in_options, name))
            continue;
        g_strv_builder_add(called, definition);
        Lexer lexer = lexer_start(definition, strlen(definition));
        for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            g_ptr_array_add(wanted, token_dup(&token));
        g_hash_table_remove(definitions, name);
    }
    return g_strv_builder_end(called);
}

// The texts between the commas of the brackets at `*token`, which it moves past them. NULL if they stay open.
static GPtrArray *read_list(const Token **token)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    int depth = 0;
    for (const Token *first = *token + 1, *at = first; at->kind != TOKEN_END; at++) {
        depth += token_is(at, "(") - token_is(at, ")");
        if (depth < 0 || (depth == 0 && token_is(at, ","))) {
            g_ptr_array_add(items, text_between(first, at));
            first = at + 1;
        }
        if (depth < 0) {
            *token = at + 1;
            return g_steal_pointer(&items);
        }
    }
    return NULL;
}

typedef struct {
    GHashTable *definitions;
    gssize bytes_left;
    char *mistake;
} Expander;

// The body with the arguments of the call at `*token` in it, and moves past the call. NULL after a mistake.
static char *substitute(Expander *expander, const char *definition, const Token **token)
{
    g_autoptr(GArray) tokens = lex_code(definition, strlen(definition));
    const Token *name = (Token *)tokens->data, *body = name + 1;
    ++*token;
    g_autoptr(GPtrArray) parameters = read_list(&body);
    g_autoptr(GPtrArray) arguments = read_list(token);
    if (!parameters || !arguments || parameters->len != arguments->len) {
        expander->mistake = g_strdup_printf("These are not the arguments that `%.*s` takes.",
                                            (int)(token_end(body - 1) - name->text), name->text);
        return NULL;
    }
    GString *out = g_string_new(NULL);
    bool follows = false;
    for (; body->kind != TOKEN_END && out->len <= MAX_BYTES; body++) {
        g_autofree char *word = token_dup(body);
        guint index;
        bool is_parameter = g_ptr_array_find_with_equal_func(parameters, word, g_str_equal, &index);
        if (is_parameter)
            join(out, arguments->pdata[index], (int)strlen(arguments->pdata[index]));
        else
            append(out, body, follows);
        follows = !is_parameter;
    }
    return g_string_free(out, FALSE);
}

static void expand(Expander *expander, GString *out, const char *text, int depth)
{
    if (depth > MAX_DEPTH || (expander->bytes_left -= (gssize)strlen(text)) < 0) {
        expander->mistake = g_strdup("A macro here calls itself, or expands to too much.");
        return;
    }
    g_autoptr(GArray) tokens = lex_code(text, strlen(text));
    bool follows = false;
    for (const Token *token = (Token *)tokens->data; token->kind != TOKEN_END && !expander->mistake;) {
        const char *definition = token_is(token + 1, "(") ? token_lookup(expander->definitions, token) : NULL;
        g_autofree char *body = definition ? substitute(expander, definition, &token) : NULL;
        if (body)
            expand(expander, out, body, depth + 1);
        else if (!definition)
            append(out, token++, follows);
        follows = !definition;
    }
}

static void place_at(Expression *expression, int column)
{
    expression->column = column;
    for (int i = 0; i < expression->operand_count; i++)
        place_at(expression->operands[i], column);
}

static void expand_part(Plan *plan, const Step *step, Part *part, GHashTable *definitions)
{
    Expander expander = {definitions, MAX_BYTES, NULL};
    g_autoptr(GString) text = g_string_new(NULL);
    expand(&expander, text, part->text, 0);
    g_autofree char *mistake = expander.mistake;
    if (!mistake && expander.bytes_left + (gssize)strlen(part->text) == MAX_BYTES)
        return; // it calls none
    g_autofree char *grammar = mistake ? NULL : plan_replace(step, part, text->str);
    if (mistake)
        mistake_add(plan->findings, step->line, part->column, "%s", mistake);
    else if (grammar)
        mistake_add(plan->findings, step->line, part->column, "This expands to `%.200s`. %s", text->str,
                    grammar);
    else
        place_at(part->expression, part->column);
}

void macros_expand(Plan *plan, GStrv definitions)
{
    if (!definitions || !*definitions)
        return;
    g_autoptr(GHashTable) by_name = names_new();
    for (GStrv definition = definitions; *definition; definition++)
        g_hash_table_insert(by_name, g_strndup(*definition, strcspn(*definition, "(")), *definition);
    EACH (Step, step, plan->steps)
        for (int i = 0; i < STEP_PART_COUNT && !plan->findings->len; i++)
            if (step_part(step, i)->expression)
                expand_part(plan, step, step_part(step, i), by_name);
}
