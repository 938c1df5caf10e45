// What a compiled module holds, read from its PTX and from the assembler's report.
#pragma once

#include "runtime/report/report.h"

typedef struct {
    char *symbol;
    char *name;              // as the source spells it
    const char *initializer; // in the PTX, past its `=`; NULL if it has none
    bool is_used;            // by some instruction
    bool holds_addresses;
} PtxVariable;

typedef struct {
    GBytes *ptx;
    GPtrArray *kernels;     // of KernelInfo, in the source's order
    GPtrArray *variables;   // of PtxVariable: those in global and constant memory, less string literals
    GHashTable *by_name;    // the first of those for each name
    GHashTable *last_calls; // from a kernel's symbol to the last function that it calls
    GHashTable *packers;    // the symbols of functions that hold PACKER_MARK
    bool uses_heap;
} PtxSummary;

// `source_name` is the name that the main file was compiled under.
PtxSummary *ptx_summarize(GBytes *ptx, const char *log, const char *source_name);
void ptx_summary_free(PtxSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxSummary, ptx_summary_free)

const PtxVariable *ptx_variable_named(const PtxSummary *summary, const char *name);
// Copies the start of a struct variable's initialiser over `bytes`.
void ptx_initial_bytes(const PtxSummary *summary, const char *symbol, void *bytes, size_t size);
