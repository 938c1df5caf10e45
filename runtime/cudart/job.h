// All that a worker needs to run a whole program.
#pragma once

#include "runtime/plan/job.h"

// A host address that stands for a kernel or a device variable.
typedef struct HostSymbol {
    int64_t offset; // in the library
    char *symbol;   // the device's
    char *name;     // a variable's; NULL for a kernel
    int line;
} HostSymbol;
DECLARE_RECORD(HostSymbol, host_symbol)

typedef struct ProgramJob {
    Request request;
    GPtrArray *kernels;  // of KernelInfo
    GPtrArray *symbols;  // of HostSymbol; nvcc's code registers its own
    GArray *lines;       // of double: LineRow after LineRow, with the source's lines
    Facts facts;         // the types that kernels take pointers to
    bool uses_libraries; // NVIDIA's, which work on the device behind our back
    int store_half;
    GPtrArray *previous; // of StoredBuffer
} ProgramJob;
DECLARE_RECORD(ProgramJob, program_job)

enum { PROGRAM_CUBIN, PROGRAM_PTX, PROGRAM_LIBRARY };

// Whether a program may call the CUDA function of this symbol.
bool cudart_has(const char *symbol);
