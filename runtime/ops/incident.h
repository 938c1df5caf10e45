// What the CPU device saw go wrong inside a kernel, and its translation into the user's names.
#pragma once

#include "runtime/report/finding.h"

typedef enum {
    INCIDENT_OVERRUN, // just outside a global buffer: hardware lets it pass, so the run goes on
    INCIDENT_WILD,    // an address in no buffer, or past the block's shared or the thread's local memory
    INCIDENT_MISALIGNED,
    INCIDENT_TRAP,
    INCIDENT_UNSUPPORTED,
} IncidentKind;

// Like incidents of one launch come folded into the first, with a count.
typedef struct {
    IncidentKind kind;
    int line; // in the module's main file
    Dim3 block, thread;
    uint64_t address;
    int64_t count;
    const char *detail;
} Incident;

// A buffer as the user knows it.
typedef struct {
    const char *name;
    uint64_t address;
    size_t bytes, element_bytes;
    int line;
} NamedRange;

// The launch that an incident happened in.
typedef struct {
    const char *kernel;
    int line;
    Dim3 grid, block;
    size_t dynamic_shared;
    const NamedRange *buffers;
    size_t buffer_count;
} IncidentScene;

void incident_explain(const Incident *incident, const IncidentScene *scene, GPtrArray *findings);
