// Walks the tokens of one plan line, and reports its first mistake.
#pragma once

#include "runtime/report/finding.h"
#include "runtime/source/lexer.h"

typedef struct {
    Lexer lexer;
    Token token;
    const char *previous_end;
    const char *counted_to; // `column` is this place's, so that a long line is counted once
    int line, column;
    int size; // of the expression being parsed, which bounds the recursion over it
    bool failed;
    GPtrArray *findings;
} Cursor;

// `column` is that of the first character of `text`.
Cursor cursor_start(const char *text, size_t length, int line, int column, GPtrArray *findings);
void cursor_advance(Cursor *cursor);
Token cursor_peek(const Cursor *cursor);
int cursor_column(Cursor *cursor);
bool cursor_accept(Cursor *cursor, const char *text);
// Fails with "Expected TEXT WHERE" if the token is another.
bool cursor_expect(Cursor *cursor, const char *text, const char *where);
// Moves over balanced brackets to the first of `stops` outside them, or to the end.
void cursor_skip_to(Cursor *cursor, const char *stops);
// Both return false.
G_GNUC_PRINTF(2, 3) bool cursor_fail(Cursor *cursor, const char *format, ...);
bool cursor_fail_expected(Cursor *cursor, const char *what);
