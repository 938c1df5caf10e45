// The part of a build that is particular to a whole program. It is split in two where that works: kernels
// to NVRTC, and the rest to the C++ compiler. Where it does not, nvcc builds the file whole.
#pragma once

#include "runtime/compile/build_state.h"

struct ProgramBuild {
    Module host, whole, macros;
    GArray *source_lines; // of int: the source's line for each of the host text's; empty if they are the same
    GPtrArray *stubs;     // of Stub: the kernels that the host half has
    const char *nvcc_reason; // why the split was given up, or NULL
    GPtrArray *split_findings;
    int splits;     // after the first
    Plan *pointees; // a buffer of each type that a kernel takes a pointer to, for the questions
};

typedef struct {
    char *signature;
    uint64_t marker, function; // in the library; the second is 0 if it was left out
} Stub;

ProgramBuild *program_build_new(void);
void program_build_free(ProgramBuild *program);
// As build_advance.
bool program_advance(Build *build, CompileService compile);
Message *program_job_message(const Build *build, const Compiled *code, int store_half,
                             const GPtrArray *previous);

CompileJob *program_host_job(const Build *build, CompileTool tool);
// Asks g++ for the macros that the conditions of the host job's text meet.
CompileJob *program_macros_job(const Build *build, const CompileJob *host);
// Of the compile that made the host's library.
const CompileResult *program_host_result(const Build *build);
GPtrArray *program_stubs(GBytes *library);
// Adds findings for what the library needs and cannot have. Returns whether it uses NVIDIA's libraries.
bool program_check_needs(const Build *build, GPtrArray *findings);
