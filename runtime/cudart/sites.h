// Where in the user's source a call comes from, and what the source calls the things that it makes.
#pragma once

#include <stdint.h>

#include "runtime/cudart/job.h"

// `base` is where the program's library is loaded.
void sites_init(const ProgramJob *job, uintptr_t base);
// The innermost line of the source among this thread's callers, or 0. It allocates nothing, so a signal
// handler may call it; `stack` is then set to that frame's stack pointer, if it is not NULL.
int sites_current_line(uintptr_t *stack);
// What the current call's first argument is the address of: "d_x" for cudaMalloc((void **)&d_x, n). It is
// made distinct from all earlier names, and falls back on `noun`.
char *sites_new_name(int line, const char *noun);
// "float" for a name that is declared as `float *name` or `float name[4]` before the line; NULL if unknown.
char *sites_declared_type(const char *name, int line);
