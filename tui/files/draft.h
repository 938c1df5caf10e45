// Writes a file whole or not at all: into a draft beside it, which takes its place in one step. The file
// keeps its mode, its owner where that is allowed, and symbolic links to it.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path, *target;
} Draft;

// An error's message is only the cause, such as "Permission denied".
Draft *draft_open(const char *path, GError **error);
bool draft_write(Draft *draft, const void *bytes, size_t size, GError **error);
bool draft_commit(Draft *draft, GError **error);
// Leaves no trace of one that was not committed.
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

// All of the above at once. The error names the file.
bool file_replace(const char *path, const char *text, GError **error);
// Where symbolic links lead, even if nothing is there yet.
char *path_behind_links(const char *path);
