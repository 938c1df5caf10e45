// A source and where it came from: a file, a snippet or standard input.
#pragma once

#include "tui/files/snippets.h"

typedef struct {
    char *name;   // for titles and messages
    char *path;   // absolute; NULL where there is no file to save to
    char *folder; // absolute; where its headers and data files are
    char *text;   // the bytes as they were read; never holds a NUL
} Source;

// `path` may be NULL, and need not exist.
Source *source_new(const char *path, const char *text);
Source *source_from_snippet(const Snippet *snippet);
// Refuses, by name, what is not source text. A missing file is G_FILE_ERROR_NOENT.
Source *source_read(const char *path, GError **error);
// For the command line: "-", a file, or else a snippet's name.
Source *source_open(const char *argument, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
