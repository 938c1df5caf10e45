// Each C file here is one libFuzzer target. Beside not crashing, each holds its parser to what it promises.
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// As the engine gets a source: valid UTF-8, with no NUL.
static inline char *fuzzed_text(const uint8_t *data, size_t size)
{
    return g_utf8_make_valid((const char *)data, (gssize)size);
}

#define NO_FOLDER "/nonexistent"

// An include by its absolute name would read this machine's files.
static inline bool may_read_files(const char *text)
{
    static GRegex *path;
    if (!path)
        path = g_regex_new("[\"<]\\s*[/.]|-I|include-path", G_REGEX_RAW, 0, NULL);
    return g_regex_match(path, text, 0, NULL);
}
