#include "runtime/source/cursor.h"

#include "runtime/source/mistake.h"

Cursor cursor_start(const char *text, size_t length, int line, int column, GPtrArray *findings)
{
    Cursor cursor = {.lexer = lexer_start(text, length),
                     .token.text = text,
                     .counted_to = text,
                     .line = line,
                     .column = column,
                     .findings = findings};
    cursor_advance(&cursor);
    return cursor;
}

static Token next_code(Lexer *lexer)
{
    Token token;
    do
        token = lexer_next(lexer);
    while (token.kind == TOKEN_COMMENT || token.kind == TOKEN_PLAN);
    return token;
}

void cursor_advance(Cursor *cursor)
{
    cursor->previous_end = token_end(&cursor->token);
    cursor->token = next_code(&cursor->lexer);
}

Token cursor_peek(const Cursor *cursor)
{
    Lexer ahead = cursor->lexer;
    return next_code(&ahead);
}

int cursor_column(Cursor *cursor)
{
    const char *at = cursor->token.kind == TOKEN_END ? cursor->previous_end : cursor->token.text;
    cursor->column += source_column(cursor->counted_to, at) - 1;
    cursor->counted_to = at;
    return cursor->column;
}

bool cursor_accept(Cursor *cursor, const char *text)
{
    if (!token_is(&cursor->token, text))
        return false;
    cursor_advance(cursor);
    return true;
}

bool cursor_expect(Cursor *cursor, const char *text, const char *where)
{
    if (cursor_accept(cursor, text))
        return true;
    g_autofree char *what = g_strdup_printf("`%s` %s", text, where);
    return cursor_fail_expected(cursor, what);
}

void cursor_skip_to(Cursor *cursor, const char *stops)
{
    int depth = 0;
    for (; cursor->token.kind != TOKEN_END; cursor_advance(cursor)) {
        if (depth == 0 && token_is_any(&cursor->token, stops))
            return;
        depth += token_is_any(&cursor->token, "( [ {") - token_is_any(&cursor->token, ") ] }");
        if (depth < 0)
            return;
    }
    if (depth > 0)
        cursor_fail(cursor, "A bracket is left open on this line.");
}

bool cursor_fail(Cursor *cursor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!cursor->failed)
        mistake_add_list(cursor->findings, cursor->line, cursor_column(cursor), format, arguments);
    va_end(arguments);
    cursor->failed = true;
    return false;
}

bool cursor_fail_expected(Cursor *cursor, const char *what)
{
    if (cursor->token.kind == TOKEN_END)
        return cursor_fail(cursor, "Expected %s, but the line ends.", what);
    return cursor_fail(cursor, "Expected %s, not `%.*s`.", what, cursor->token.length, cursor->token.text);
}
