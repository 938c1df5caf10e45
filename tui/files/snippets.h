// The lessons that are built into the binary.
#pragma once

#include <glib.h>

#define FIRST_SNIPPET "saxpy"

typedef struct {
    char *name;
    char *summary; // from its first line, `// name: summary`
    const char *text;
} Snippet;

// Of Snippet: the first snippet, then the others by name. The list lasts as long as the process.
const GPtrArray *snippets(void);
// NULL if there is none.
const Snippet *snippet_named(const char *name);
