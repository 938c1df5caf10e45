// What a worker writes to its standard output and error: kernels' printf and assert messages, and all that
// a program prints.
#pragma once

#include "runtime/report/report.h"

enum { MAX_OUTPUT_BYTES = 32 << 20 };

typedef struct Output Output;

// `printed` gets whole UTF-8 characters, as they come, up to the limit; `is_cut` on the last of those.
// The two descriptors are the worker's ends, for the caller to close. NULL if there are no pipes to be had.
Output *output_open(void (*printed)(void *data, const char *text, bool is_error, bool is_cut), void *data,
                    int *out, int *errors);
void output_close(Output *output);
void output_begin_run(Output *output);
// Reads what is left in the pipes.
void output_drain(Output *output);
// Puts a failed assert's own line, thread and condition into the finding, if the run has printed them.
void output_explain_assert(const Output *output, const char *source_name, Finding *finding);
