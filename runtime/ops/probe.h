// How checkers and counters watch the CPU device run a kernel. A launch with no probe takes another copy of
// the interpreter's loop, which has no hooks in it.
//
// Blocks run on several host threads at once. Each thread and each block has a state of the probe's own,
// which no other thread is given, so hooks need no lock for those. Any hook but launch_begin may be NULL.
#pragma once

#include "runtime/compile/architecture.h"

enum { PROBE_VALUE_BYTES = 32 }; // the widest access

typedef enum {
    PROBE_OFF,
    PROBE_IN_ORDER, // on one thread unless it takes long, so that hooks are called in the same order every
                    // time
    PROBE_PARALLEL,
} ProbeMode;

typedef struct {
    const char *symbol; // NULL for dynamic shared memory
    uint32_t address, bytes;
} ProbeArray;

typedef struct {
    Dim3 grid, block;
    uint64_t block_count;
    uint32_t thread_count, warp_count; // of a block
    const ProbeArray *shared_arrays;   // by address
    uint32_t shared_array_count, shared_end;
    bool is_optimised;   // and not built with -G
    uint64_t blocks_run; // for launch_end: fewer than block_count after a fault, or if time ran out
    bool ran_out_of_time;
} ProbeLaunch;

// Of the module's variable that holds the address, or NULL.
const char *probe_symbol_at(const ProbeLaunch *launch, uint64_t address);

// Some lanes of a warp, at one step of the program.
typedef struct {
    void *thread, *block; // the probe's states
    uint32_t warp, lanes; // lane 0 is bit 0
    int line;             // the user's, through inlining and calls; 0 if there is none
    bool in_library;      // the code itself is a header's
    const void *step;     // a Step of runtime/cpu/program.h
} ProbePlace;

// Constant memory lies among the global. The arguments of calls are local.
typedef enum { PROBE_GLOBAL, PROBE_SHARED, PROBE_LOCAL, PROBE_PARAMETERS } ProbeSpace;
typedef enum { PROBE_LOAD, PROBE_STORE, PROBE_ATOMIC } ProbeKind;
typedef enum { ATOMIC_ACCUMULATES, ATOMIC_SETTLES, ATOMIC_COMPARES, ATOMIC_EXCHANGES } AtomicSort; // add, max
typedef enum { COPY_NONE, COPY_WHOLE, COPY_PIECE } CopySort;

// Lanes that are out of bounds or misaligned are left out, as they become incidents. An instruction whose
// lanes reach several allocations comes as one access for each.
typedef struct {
    ProbePlace at;
    ProbeSpace space;
    ProbeKind kind;
    AtomicSort atomic;
    CopySort
        copy; // in code built with -G: what a load gives is only stored again, perhaps as part of a struct
    uint32_t bytes; // for each lane
    bool strong;    // volatile, atomic, or with an ordering
    bool has_result;
    uint64_t start, size;                         // of the allocation, or of the space
    const char *symbol;                           // if that is a variable of the module
    uint8_t *memory;                              // where `start` is on the host; NULL for local memory
    uint64_t addresses[WARP_SIZE];                // outside global memory, within their space
    uint8_t values[WARP_SIZE][PROBE_VALUE_BYTES]; // of a store, if the probe wants them
} ProbeAccess;

// A shuffle, vote, match, reduction or __syncwarp whose lanes have met.
typedef struct {
    ProbePlace at;
    uint32_t live;          // the lanes that have not exited
    const uint32_t *masks;  // the members that each lane named
    const uint8_t *sources; // of a shuffle that lacks some lanes, the lane that each one reads; else NULL
} ProbeMeeting;

// Lanes of one warp that wait at the same barrier instruction.
typedef struct {
    ProbePlace at;
    uint32_t number;
    bool is_whole;   // it waits for the whole block, not for a count of threads
    bool is_aligned; // as __syncthreads: all must come to this very instruction
} ProbeArrival;

typedef struct {
    void *data;
    // Sets shared arrays apart, holds local arrays to their own bounds and keeps freed memory from being used
    // again, so that more mistakes become incidents. It also asks for the values of stores, and need not be
    // told of accesses to local memory or parameters.
    bool is_strict;
    // On the monotonic clock; 0 for none. Past it a launch skips to its last blocks, and soon gives up.
    int64_t deadline;

    // These two are called on the thread that launches. The launch lasts from one to the other.
    ProbeMode (*launch_begin)(void *data, const ProbeLaunch *launch);
    void (*launch_end)(void *data, const ProbeLaunch *launch);
    // Each begin returns the state. Only one thread_end runs at a time, so it can add to totals.
    void *(*thread_begin)(void *data);
    void (*thread_end)(void *thread);
    void *(*block_begin)(void *thread, uint64_t index);
    void (*block_end)(void *thread, void *block);

    // Before each PTX instruction. Of the lanes that are `present` at it, the place has those that pass its
    // guard, which may be none. `live` are those that have not exited.
    void (*instruction)(const ProbePlace *at, uint32_t present, uint32_t live);
    void (*access)(const ProbeAccess *access);   // before it takes effect
    void (*observed)(const ProbeAccess *access); // after a strong load, or an atomic with a result
    void (*fence)(const ProbePlace *at, bool is_device_wide); // also before an access that releases
    void (*meeting)(const ProbeMeeting *meeting);
    void (*arrival)(const ProbeArrival *arrival);
    // The barrier lets these warps go on, a bit for each.
    void (*barrier)(void *thread, void *block, uint32_t number, uint32_t warps);
    // Lanes take a `return` in the kernel itself, as opposed to running on to its end.
    void (*early_return)(const ProbePlace *at);
} Probe;
