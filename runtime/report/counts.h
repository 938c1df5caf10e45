// What kernels did, counted as the CPU device ran their optimised PTX. docs/counters.md defines each figure.
#pragma once

#include "runtime/report/record.h"

typedef enum {
    GLOBAL_LOADS,
    GLOBAL_STORES,
    GLOBAL_ATOMICS,
    SHARED_LOADS,
    SHARED_STORES,
    SHARED_ATOMICS,
    LOCAL_LOADS,
    LOCAL_STORES,
    CONSTANT_LOADS,
    TRAFFIC_KINDS,
} TrafficKind;

// A request is one instruction of one warp. A transaction is a 32-byte sector in global and local memory, a
// pass over the banks in shared memory, and one address in constant memory.
typedef struct Traffic {
    int64_t requests;
    int64_t bytes; // that the lanes asked for
    int64_t transactions;
    int64_t fewest; // transactions, had the same data lain as well as it could
} Traffic;
DECLARE_RECORD(Traffic, traffic)

typedef struct Counts {
    int64_t instructions;        // of whole warps
    int64_t thread_instructions; // the same, each times its active lanes
    int64_t flops;               // a fused multiply-add is two
    int64_t branches, divergent_branches;
    Traffic traffic[TRAFFIC_KINDS];
} Counts;
DECLARE_RECORD(Counts, counts)

typedef struct LineCounts {
    int line;
    int64_t executions; // by warps, of the line's instruction that ran most
    Counts counts;
} LineCounts;
DECLARE_RECORD(LineCounts, line_counts)

// One kernel as one line launches it, summed over the times that it does.
typedef struct LaunchCounts {
    char *kernel;
    int line;
    int64_t launches;
    int threads_per_block;          // of the first
    int64_t blocks, counted_blocks; // the second ran to their end; nothing is scaled up for the rest
    bool follows_a_cut;             // an earlier launch was cut short, so its data may be unfinished
    Counts total;
    GPtrArray *lines; // of LineCounts, in order
} LaunchCounts;
DECLARE_RECORD(LaunchCounts, launch_counts)

static inline bool traffic_is_shared(TrafficKind kind)
{
    return kind >= SHARED_LOADS && kind <= SHARED_ATOMICS;
}

void traffic_add(Traffic *sum, const Traffic *more);
void counts_add(Counts *sum, const Counts *more);
// Loads, stores and atomics together.
Traffic counts_global(const Counts *counts);
// In every kind of memory.
int64_t counts_transactions(const Counts *counts);
// NULL if the launch ran nothing of that line.
const LineCounts *line_counts_find(const LaunchCounts *launch, int line);
// From a list of LaunchCounts; NULL if it has none for that kernel and line.
LaunchCounts *launch_counts_find(const GPtrArray *counters, const char *kernel, int line);
