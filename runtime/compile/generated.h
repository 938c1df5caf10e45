// C++ that is generated from plan lines. Its #line directives count places, not source lines, so that
// moving a plan line leaves the text, and so the cache key, as it was.
#pragma once

#include "runtime/source/plan.h"

#define GENERATED_FILE "<plan>"

typedef struct {
    const Step *step;
    int column; // where the generated line's first character stands in the source; 0 if it is not the user's
} Place;

typedef struct {
    GString *text;
    GArray *places; // of Place: line N of GENERATED_FILE is entry N - 1
} Generated;

Generated *generated_new(void);
void generated_free(Generated *generated);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Generated, generated_free)

// Each adds one line.
G_GNUC_PRINTF(3, 4) void generated_add(Generated *generated, const Step *step, const char *format, ...);
void generated_quote(Generated *generated, const Step *step, int column, const char *users_text);
