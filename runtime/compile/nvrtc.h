// One NVRTC compile, in this process. The library is opened at first use.
#pragma once

#include "runtime/report/record.h"

typedef struct Header {
    char *name, *text;
} Header;
DECLARE_RECORD(Header, header)

// The others are runtime/host/compiler.h's.
typedef enum {
    TOOL_NVRTC,
    TOOL_HOST,
    TOOL_HOST_HEADER,
    TOOL_NVCC,
    TOOL_DISASSEMBLER,
    TOOL_HOST_MACROS
} CompileTool;

typedef struct CompileJob {
    CompileTool tool;
    char *name, *source;
    GPtrArray *headers; // of Header: the user's own; those of runtime/compile/include/ are always there
    // With --gpu-architecture: sm_N for a cubin and PTX, compute_N for PTX alone.
    GStrv options;
    GStrv names; // name expressions: template instances to make, or variables to look up
    // Toolkit includes, and the macros they depend on, to read before the source's first line.
    char *prelude;
    bool precompile; // keep the prelude compiled for the next job that has it, where NVRTC can
} CompileJob;
DECLARE_RECORD(CompileJob, compile_job)
// Takes the text.
void compile_job_add_header(CompileJob *job, const char *name, char *text);

typedef struct {
    bool succeeded, cancelled;
    char *log;
    GBytes *ptx, *cubin;     // the PTX ends with a NUL; both are empty after a failure
    GStrv lowered_names;     // for each of the job's names
    GBytes *library, *lines; // of host code: a shared object, and its LineRows
    char *stamps;            // of host code: see runtime/host/stamps.h
} CompileResult;

// Fails only if NVRTC cannot be opened. A source that does not compile is a result.
CompileResult *nvrtc_compile(const CompileJob *job, GError **error);
void compile_result_free(CompileResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CompileResult, compile_result_free)

// 1300 for 13.0; 0 if NVRTC cannot be opened.
int nvrtc_version(GError **error);
// Of int, ascending: 75 for sm_75. Call it once nvrtc_version has succeeded.
GArray *nvrtc_architectures(void);

// Asks the compile in progress to give up, where NVRTC can. Safe in a signal handler.
void nvrtc_cancel(void);
