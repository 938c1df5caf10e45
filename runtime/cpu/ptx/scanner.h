// PTX as a stream of tokens: words (names, numbers, opcodes and directives), strings and single marks.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *start, *end; // of the token in hand
    GString *token;          // its text; empty at the end of the input
    GStringChunk *kept;      // owns what scanner_take returns
} Scanner;

Scanner scanner_open(const char *text, GStringChunk *kept);
void scanner_close(Scanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scanner, scanner_close)

void scanner_advance(Scanner *scanner);
char *scanner_take(Scanner *scanner);
uint64_t scanner_take_integer(Scanner *scanner);
// Moves past the token in hand if it is `text`.
bool scanner_accept(Scanner *scanner, const char *text);
// Moves past the next `mark`, or to the end.
void scanner_skip_past(Scanner *scanner, char mark);
void scanner_skip_line(Scanner *scanner);
// Moves from an opening brace to what follows its partner.
void scanner_skip_braces(Scanner *scanner);

// The first character of the token in hand; NUL at the end.
static inline char scanner_peek(const Scanner *scanner)
{
    return scanner->token->str[0];
}
