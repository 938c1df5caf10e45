// Writes a file's tokens out again with some of them replaced. Comments never come out, so that editing
// one changes no cache key.
#pragma once

#include "runtime/source/lexer.h"

typedef enum {
    LAYOUT_EXACT,   // each token keeps its line and column, for diagnostics and line tables
    LAYOUT_COMPACT, // no trace of where a token stood, for keys that outlast edits elsewhere
} Layout;

typedef struct Rewrite Rewrite;

Rewrite *rewrite_new(void);
// Replaces the tokens from `first` to `last`, if they begin in the file. Directives among them stay,
// other than #pragma and #include, unless `first` is part of one. Of two that overlap, the earlier wins.
// Below the file's first line, `text` may be whole lines that begin with "\n#" and end in a directive.
void rewrite_replace(Rewrite *rewrite, const Token *first, const Token *last, const char *text);
// The same text at the same place counts once.
void rewrite_insert_before(Rewrite *rewrite, const Token *token, const char *text);
// `tokens` ends with a TOKEN_END, and points into `source`. Frees the rewrite.
char *rewrite_finish(Rewrite *rewrite, const char *source, const Token *tokens, Layout layout);

// The last token of the directive that begins at `hash`.
const Token *directive_end(const Token *hash);
