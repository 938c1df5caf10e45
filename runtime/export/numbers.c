// A plan's arithmetic is C's, so it keeps the user's spelling, but for five things: it is done in 64 bits,
// a macro stands for its value, sizeof knows a buffer's size, min and max take any two types, and `on_gpu`
// is settled.
#include "runtime/export/exporter.h"
#include "runtime/source/rewrite.h"
#include "runtime/source/routines.h"

Number export_value(Exporter *exporter, const Expression *expression)
{
    return scope_number(&exporter->scope, expression);
}

static bool is_wide(Number number)
{
    return !number.is_real && (number.integer < INT_MIN || number.integer > INT_MAX);
}

const char *export_number_type(Number number)
{
    return number.is_real ? "double" : is_wide(number) ? "long long" : "int";
}

static bool overflows_int(Exporter *exporter, const Expression *expression)
{
    for (int i = 0; i < expression->operand_count; i++)
        if (overflows_int(exporter, expression->operands[i]))
            return true;
    return expression->kind == EXPRESSION_OPERATOR && is_wide(export_value(exporter, expression));
}

const char *export_factor(Exporter *exporter, const char *code)
{
    return strpbrk(code, "+-/%<>=?&|^") ? export_format(exporter, "(%s)", code) : code;
}

const char *export_count(Exporter *exporter, const PlanBuffer *buffer)
{
    if (!buffer->step)
        return export_format(exporter, "%" G_GINT64_FORMAT, buffer->count);
    const char *rows = export_number(exporter, &buffer->step->rows);
    if (!buffer->step->columns.text)
        return rows;
    return export_format(exporter, "%s%s * %s", buffer->count > INT_MAX / 4 ? "(size_t)" : "",
                         export_factor(exporter, rows),
                         export_factor(exporter, export_number(exporter, &buffer->step->columns)));
}

const char *export_bytes(Exporter *exporter, const PlanBuffer *buffer)
{
    return export_format(exporter, "%s * sizeof(%s)", export_factor(exporter, export_count(exporter, buffer)),
                         buffer->type->name);
}

const char *export_pointer(Exporter *exporter, const PlanBuffer *buffer)
{
    return buffer->variable ? export_format(exporter, "(%s *)&%s", buffer->type->name, buffer->name)
                            : buffer->name;
}

// A number, or all in one pair of brackets.
static bool is_one_term(const Token *first, const Token *last)
{
    int depth = token_is(first, "(");
    for (const Token *token = first + 1; depth && token < last; token++)
        depth += token_is(token, "(") - token_is(token, ")");
    return first == last ? first->kind == TOKEN_NUMBER : depth > 0;
}

GHashTable *loose_macros(const ExportInput *input)
{
    GHashTable *loose = names_new();
    EACH (SourceFile, file, input->unit->files)
        for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++)
            if (is_define(hash) && directive_end(hash) > hash + 2 &&
                !is_one_term(hash + 3, directive_end(hash)))
                names_add(loose, hash + 2, hash + 3);
    EACH (char, option, input->options->language) {
        g_auto(GStrv) parts = g_strsplit(option, "=", 3);
        if (g_str_equal(parts[0], "--define-macro") && parts[2] && parts[2][strspn(parts[2], G_CSET_DIGITS)])
            g_hash_table_add(loose, g_strdup(parts[1]));
    }
    return loose;
}

// The end of the first choice of the ?: that begins at `token`.
static const Token *choice_end(const Token *token)
{
    for (int open = 0; token->kind != TOKEN_END && (open || !token_is(token, ":")); token++)
        open += token_is(token, "?") - token_is(token, ":");
    return token;
}

// What stands for the tokens from `*token` on, which it moves to the last of them; NULL to keep the one.
static const char *replacement(Exporter *exporter, const Token **token, bool widen)
{
    const Token *at = *token;
    const char *text = export_keep(exporter, token_dup(at));
    const Binding *binding = scope_find(&exporter->scope, text);
    if (token_is(at, "sizeof")) {
        bool bracketed = token_is(at + 1, "(");
        const char *name = export_keep(exporter, token_dup(at + 1 + bracketed));
        const Binding *subject = scope_find(&exporter->scope, name);
        if (subject && subject->buffer && (!bracketed || token_is(at + 3, ")"))) {
            *token += bracketed ? 3 : 1;
            return export_format(exporter, "(%s)", export_bytes(exporter, subject->buffer));
        }
    }
    if (token_is_any(at, "min max") && token_is(at + 1, "("))
        return export_helper(exporter, token_is(at, "min") ? "smaller" : "larger");
    if (binding && binding->buffer && binding->buffer->variable && !token_is(at + 1, "["))
        return export_format(exporter, "(%s)", export_pointer(exporter, binding->buffer));
    const Constant *constant = facts_constant(exporter->input->facts, text);
    bool is_whole = binding                    ? binding->kind == BINDING_NUMBER && !binding->number.is_real
                    : at->kind == TOKEN_NUMBER ? !text[strspn(text, "0123456789")]
                                               : token_is(at, "sm_count") || (constant && !constant->is_real);
    if (widen && is_whole)
        return export_format(exporter, at->kind == TOKEN_NUMBER ? "%sLL" : "(long long)(%s)", text);
    if (!binding && constant && g_hash_table_contains(exporter->loose, text))
        return export_format(exporter, "(%s)", text);
    return NULL;
}

const char *export_number(Exporter *exporter, const Part *part)
{
    g_autoptr(GArray) array = lex_code(part->text, strlen(part->text));
    const Token *tokens = (Token *)array->data, *first = tokens, *end = tokens + array->len - 1;
    if (token_is(first, "on_gpu") && token_is(first + 1, "?") && !scope_find(&exporter->scope, "on_gpu"))
        end = choice_end(first += 2);
    bool widen = overflows_int(exporter, part->expression);
    GString *code = g_string_new(NULL);
    for (const Token *token = first; token < end; token++) {
        if (token > first)
            g_string_append_len(code, token_end(token - 1), token->text - token_end(token - 1));
        const char *other = token->kind == TOKEN_NUMBER || is_free_name(tokens, token - tokens)
                                ? replacement(exporter, &token, widen)
                                : NULL;
        g_string_append_len(code, other ? other : token->text, other ? -1 : token->length);
    }
    return export_keep(exporter, g_string_free(code, FALSE));
}
