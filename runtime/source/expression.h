// The arithmetic of plan lines that the host works out: sizes, lets, counts and offsets.
#pragma once

#include "runtime/source/cursor.h"

typedef struct {
    bool is_real;
    int64_t integer;
    double real;
} Number;

typedef enum {
    EXPRESSION_NUMBER,
    EXPRESSION_NAME,   // "n", "block.x", "config::TILE"
    EXPRESSION_SIZEOF, // `text` is what stands in its brackets
    EXPRESSION_CAST,   // `text` is the type
    EXPRESSION_CALL,   // `text` is the function
    EXPRESSION_INDEX,  // `text` is the array
    EXPRESSION_OPERATOR,
} ExpressionKind;

typedef struct Expression {
    ExpressionKind kind;
    char *text;
    Number number;
    int column;
    int operand_count;
    struct Expression *operands[3];
} Expression;

// NULL after a mistake, which the cursor has reported.
Expression *expression_parse(Cursor *cursor);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

static inline bool expression_is(const Expression *expression, ExpressionKind kind, const char *text)
{
    return expression->kind == kind && g_str_equal(expression->text, text);
}
