// The steps of a repair. Each changes the text in place, and adds no line and removes none.
#pragma once

#include <glib.h>

// margins.c: what stands around the code.
void mend_quoting(GString *text);
void mend_fences(GString *text);
void mend_line_numbers(GString *text);

// characters.c
void mend_entities(GString *text);
void mend_quotes(GString *text);
void mend_spaces(GString *text);
void mend_signs(GString *text);

// words.c
void mend_escapes(GString *text);
void mend_directives(GString *text);
void mend_underscores(GString *text);

// repair.c
// A copy of the same length, with comments blanked and literals filled with quotes.
char *code_alone(const char *text);
// Replaces each match of the pattern in that copy. The replacement may refer to its groups.
void replace_in_code(GString *text, const char *pattern, const char *replacement);
GRegex *pattern_new(const char *pattern);
