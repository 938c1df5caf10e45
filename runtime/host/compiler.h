// Builds a program's host half with the C++ compiler, or all of it with nvcc, as a shared object whose
// CUDA calls are left for the worker to supply. This runs in a compiler process.
#pragma once

#include "runtime/compile/nvrtc.h"

// What every program's prelude begins with.
#define HOST_PRELUDE "#include <warpbox_host.h>\n"

// The job's options are the tool's own. Its names are the libraries to link.
// The disassembler's source is a cubin in base 64, and its log is the listing. The log of a probe for macros
// is its answer.
CompileResult *host_compile(const CompileJob *job);
// Precompiles HOST_PRELUDE alone, which takes a third off the first compile of any program.
CompileJob *host_common_header_job(void);

// NULL if there is none.
char *host_compiler_path(CompileTool tool);
// Changes with the tool, and with the variables that it heeds: for cache keys.
char *host_compiler_identity(CompileTool tool);

// A row of CompileResult.lines: code from this address on is of this line of the source, or of none if 0.
typedef struct {
    double address, line;
} LineRow;
