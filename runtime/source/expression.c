#include "runtime/source/expression.h"

#include <errno.h>

enum { MAX_EXPRESSION_SIZE = 1000 };

#define CAST_WORDS "int long unsigned short float double size_t int32_t uint32_t int64_t uint64_t"

void expression_free(Expression *expression)
{
    if (!expression)
        return;
    for (int i = 0; i < expression->operand_count; i++)
        expression_free(expression->operands[i]);
    g_free(expression->text);
    g_free(expression);
}

// Takes the token as the node's text.
static Expression *begin(Cursor *cursor, ExpressionKind kind)
{
    Expression *expression = g_new0(Expression, 1);
    *expression =
        (Expression){.kind = kind, .text = token_dup(&cursor->token), .column = cursor_column(cursor)};
    cursor_advance(cursor);
    return expression;
}

static void add(Expression *expression, Expression *operand)
{
    if (operand)
        expression->operands[expression->operand_count++] = operand;
}

static void set_text(Expression *expression, const char *from, const char *to)
{
    g_free(expression->text);
    expression->text = g_strndup(from, to > from ? to - from : 0);
}

static void read_number(Cursor *cursor, Number *number)
{
    g_autoptr(GString) digits = g_string_new_len(cursor->token.text, cursor->token.length);
    g_string_replace(digits, "'", "", 0);
    g_string_ascii_down(digits);
    bool binary = g_str_has_prefix(digits->str, "0b");
    number->is_real = strpbrk(digits->str, g_str_has_prefix(digits->str, "0x") ? ".p" : ".e");
    char *suffix;
    errno = 0;
    if (number->is_real) {
        number->real = g_ascii_strtod(digits->str, &suffix);
        if (*suffix == 'f')
            number->real = (float)number->real;
    } else {
        number->integer = g_ascii_strtoll(digits->str + (binary ? 2 : 0), &suffix, binary ? 2 : 0);
    }
    if (suffix[strspn(suffix, number->is_real ? "fl" : "ul")])
        cursor_fail(cursor, "`%.*s` is not a number.", cursor->token.length, cursor->token.text);
    else if (errno == ERANGE)
        cursor_fail(cursor, "%s does not fit in 64 bits.", digits->str);
}

// sizeof = "sizeof" ("(" anything ")" | NAME)
static Expression *parse_sizeof(Cursor *cursor)
{
    Expression *size = begin(cursor, EXPRESSION_SIZEOF);
    bool bracketed = cursor_accept(cursor, "(");
    const char *from = cursor->token.text;
    size->column = cursor_column(cursor);
    if (bracketed)
        cursor_skip_to(cursor, ")");
    else if (cursor->token.kind == TOKEN_NAME)
        cursor_advance(cursor);
    set_text(size, from, cursor->previous_end);
    if (!*size->text)
        cursor_fail_expected(cursor, "a type or a buffer for sizeof");
    if (bracketed)
        cursor_expect(cursor, ")", "to close sizeof");
    return size;
}

// named = NAME (("." | "::") NAME)* ["(" expression ("," expression)* ")" | "[" expression "]"]
static Expression *parse_named(Cursor *cursor)
{
    const char *from = cursor->token.text;
    Expression *named = begin(cursor, EXPRESSION_NAME);
    while (token_is_any(&cursor->token, ". ::") && cursor_peek(cursor).kind == TOKEN_NAME) {
        cursor_advance(cursor);
        cursor_advance(cursor);
    }
    set_text(named, from, cursor->previous_end);
    if (cursor_accept(cursor, "[")) {
        named->kind = EXPRESSION_INDEX;
        add(named, expression_parse(cursor));
        cursor_expect(cursor, "]", "after the index");
    } else if (cursor_accept(cursor, "(")) {
        named->kind = EXPRESSION_CALL;
        do
            add(named, expression_parse(cursor));
        while (named->operand_count < (int)G_N_ELEMENTS(named->operands) && cursor_accept(cursor, ","));
        cursor_expect(cursor, ")", "after the arguments");
    }
    return named;
}

static Expression *parse_unary(Cursor *cursor);

static Expression *parse_cast_type(Cursor *cursor)
{
    const char *from = cursor->token.text;
    Expression *cast = begin(cursor, EXPRESSION_CAST);
    while (token_is_any(&cursor->token, CAST_WORDS))
        cursor_advance(cursor);
    set_text(cast, from, cursor->previous_end);
    return cast;
}

// bracketed = "(" TYPE ")" unary | "(" expression ")"
static Expression *parse_bracketed(Cursor *cursor)
{
    cursor_advance(cursor);
    Token second = cursor_peek(cursor);
    if (!token_is_any(&cursor->token, CAST_WORDS) || token_is(&second, "(")) {
        Expression *inner = expression_parse(cursor);
        cursor_expect(cursor, ")", "to close the bracket");
        return inner;
    }
    Expression *cast = parse_cast_type(cursor);
    if (cursor_expect(cursor, ")", "after the type"))
        add(cast, parse_unary(cursor));
    return cast;
}

// static_cast = "static_cast" "<" TYPE ">" unary
static Expression *parse_static_cast(Cursor *cursor)
{
    cursor_advance(cursor);
    if (!cursor_expect(cursor, "<", "after static_cast") || !token_is_any(&cursor->token, CAST_WORDS)) {
        cursor_fail_expected(cursor, "a number's type, such as int or float");
        return NULL;
    }
    Expression *cast = parse_cast_type(cursor);
    if (cursor_expect(cursor, ">", "after the type"))
        add(cast, parse_unary(cursor));
    return cast;
}

// unary = ("-" | "+" | "!" | "~" | "&") unary | NUMBER | sizeof | static_cast | named | bracketed
static Expression *parse_unary(Cursor *cursor)
{
    if (++cursor->size > MAX_EXPRESSION_SIZE)
        cursor_fail(cursor, "A plan line may have %d terms at most.", MAX_EXPRESSION_SIZE);
    if (cursor->failed)
        return NULL;
    if (token_is_any(&cursor->token, "- + ! ~ &")) {
        Expression *operation = begin(cursor, EXPRESSION_OPERATOR);
        add(operation, parse_unary(cursor));
        return operation;
    }
    if (cursor->token.kind == TOKEN_NUMBER) {
        Number number = {};
        read_number(cursor, &number);
        Expression *literal = begin(cursor, EXPRESSION_NUMBER);
        literal->number = number;
        return literal;
    }
    if (token_is(&cursor->token, "sizeof"))
        return parse_sizeof(cursor);
    if (token_is(&cursor->token, "static_cast"))
        return parse_static_cast(cursor);
    if (cursor->token.kind == TOKEN_NAME)
        return parse_named(cursor);
    if (token_is(&cursor->token, "("))
        return parse_bracketed(cursor);
    cursor_fail_expected(cursor, "a number or a name");
    return NULL;
}

static int precedence(const Token *token)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        if (token_is_any(token, levels[i]))
            return (int)i + 1;
    return 0;
}

// binary = unary (OPERATOR binary)*, with C's precedence
static Expression *parse_binary(Cursor *cursor, int above)
{
    Expression *left = parse_unary(cursor);
    for (int level; !cursor->failed && (level = precedence(&cursor->token)) > above;) {
        Expression *operation = begin(cursor, EXPRESSION_OPERATOR);
        add(operation, left);
        add(operation, parse_binary(cursor, level));
        left = operation;
    }
    return left;
}

// expression = binary ["?" expression ":" expression]
Expression *expression_parse(Cursor *cursor)
{
    g_autoptr(Expression) expression = parse_binary(cursor, 0);
    if (!cursor->failed && token_is(&cursor->token, "?")) {
        Expression *choice = begin(cursor, EXPRESSION_OPERATOR);
        add(choice, expression);
        expression = choice;
        add(choice, expression_parse(cursor));
        if (cursor_expect(cursor, ":", "after the first choice"))
            add(choice, expression_parse(cursor));
    }
    return cursor->failed ? NULL : g_steal_pointer(&expression);
}
