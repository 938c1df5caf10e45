// The lessons: a teacher's own, and those that are built into the binary.
#pragma once

#include <glib.h>

#define FIRST_SNIPPET "saxpy"

typedef struct {
    char *name;    // its file's, without `.cu` or the `07-` that gives its place
    char *group;   // its folder's name
    char *summary; // from its first line, `// name: summary`
    char *folder;  // of a teacher's lesson, for its headers and data files
    const char *text;
} Snippet;

// Of Snippet: each teacher's folder, then the built-in groups. The list lasts as long as the process.
const GPtrArray *snippets(void);
// The first of that name, or NULL.
const Snippet *snippet_named(const char *name);
// " Did you mean `saxpy`?", or "".
char *snippet_spelling_hint(const char *slip);
// Puts the folder's .cu files before the built-in lessons.
bool snippets_add_folder(const char *folder, GError **error);
