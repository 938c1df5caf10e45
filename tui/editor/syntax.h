// Colours and brackets for a stretch of text. The lexer's state is remembered at intervals, so the cost
// follows the stretch and not the file.
#pragma once

#include "tui/editor/text.h"
#include "tui/view/style.h"

typedef struct {
    size_t from, to;
    Style style;
    char bracket; // the character, if the span is one
} Span;

typedef struct Syntax Syntax;

Syntax *syntax_new(void);
void syntax_free(Syntax *syntax);
// The text has changed from this offset on.
void syntax_forget_from(Syntax *syntax, size_t offset);
// Of Span: in order, all that touch the stretch.
GArray *syntax_spans(Syntax *syntax, const Text *text, size_t from, size_t to);

// The bracket at the offset, or else the one just before it, and its partner if that is within `reach` bytes.
bool syntax_find_pair(Syntax *syntax, const Text *text, size_t offset, size_t reach, size_t *bracket,
                      size_t *partner);
