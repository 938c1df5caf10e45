// Each file here is one libFuzzer target. Beside not crashing, each holds its parser to what it promises.
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// As the engine gets a source: valid UTF-8, with no NUL.
static inline char *fuzzed_text(const uint8_t *data, size_t size)
{
    return g_utf8_make_valid((const char *)data, (gssize)size);
}
