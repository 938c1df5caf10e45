// What the CPU device saw go wrong inside a kernel, and its translation into the user's names.
#pragma once

#include "runtime/report/finding.h"

typedef enum {
    INCIDENT_OVERRUN, // just outside a buffer or the block's shared memory, where hardware lets it pass
    INCIDENT_FREED,   // inside a buffer that has been freed; the run goes on
    INCIDENT_CLOCK,   // the kernel read a clock, which here counts the CPU's time
    INCIDENT_TEXTURE, // a fetch that does not suit its texture; the run goes on, with zeros
    // Those from here on end the launch.
    INCIDENT_WILD, // an address in no buffer, or past the block's shared or the thread's local memory
    INCIDENT_MISALIGNED,

    INCIDENT_BAD_FREE,
    INCIDENT_TRAP,
    INCIDENT_ASSERT,
    INCIDENT_STACK_OVERFLOW,
    INCIDENT_BAD_CALL,   // through a pointer to no function
    INCIDENT_BAD_HANDLE, // a fetch from what is not a texture object
    INCIDENT_DEADLOCK,
    INCIDENT_UNSUPPORTED,
} IncidentKind;

typedef enum { INCIDENT_GLOBAL, INCIDENT_SHARED, INCIDENT_LOCAL, INCIDENT_PARAMETERS } IncidentMemory;

// Like incidents of one launch come folded into the first, with a count.
typedef struct {
    IncidentKind kind;
    int line; // in the module's main file
    Dim3 block, thread;
    int64_t count;
    const char *detail; // the instruction, the failed condition, or what is being waited for
    int other_line;     // where the rest of a deadlocked block waits

    // For an access. Outside global memory, addresses count from the start of their own kind.
    IncidentMemory memory;
    bool writes;
    uint64_t address;
    size_t bytes;
    uint64_t near_address;   // the allocation or shared array that it is in or nearest to
    size_t near_bytes;       // for a stack overflow, the limit if one function alone is over it
    const char *near_symbol; // if that is a variable of the module
    bool near_dynamic;       // if that is dynamic shared memory
    bool near_one_array;     // in local memory: if that is one array, not all of the thread's
    bool on_host;            // the address is in the memory of the process itself
} Incident;

static inline bool incident_is_fatal(const Incident *incident)
{
    return incident->kind >= INCIDENT_WILD;
}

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
