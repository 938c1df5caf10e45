// Compiler options, from `//@ options` lines and the command line. A plan's are held to a list, since
// merely opening a file compiles it, and some of NVRTC's options write files.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/plan.h"

typedef struct {
    GPtrArray *language; // of text: for every module, such as -D and -std
    GPtrArray *kernels;  // for the user's kernels alone, such as -use_fast_math
    GStrv include_folders;
    char *arch; // from -arch, or NULL
    int line;   // of the last options line
} CompileOptions;

// Mistakes go to `findings`.
CompileOptions compile_options_read(const Plan *plan, const Request *request, GPtrArray *findings);
// A --set NAME=VALUE wins over any -D of that name, and becomes one unless the source has it by now.
void compile_options_set(CompileOptions *options, const char *setting, bool is_in_source);
// The names that -D defines.
GStrv compile_options_macros(const CompileOptions *options);
// Appends the directives that -D and -U stand for.
void compile_options_write_macros(const CompileOptions *options, GString *out);
void compile_options_clear(CompileOptions *options);
