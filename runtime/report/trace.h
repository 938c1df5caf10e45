// One warp's way through one launch, line by line, for the Warp pane.
#pragma once

#include "runtime/report/record.h"

// A trace keeps its first steps whole, and after those the first few visits to each line.
enum { TRACE_WHOLE_STEPS = 400, TRACE_VISITS_KEPT = 4, TRACE_MOST_STEPS = 800, TRACED_LAUNCH_LINES = 16 };

// The warp to follow. In a launch that has fewer blocks or warps, the last one stands in.
typedef struct WarpChoice {
    int64_t serial; // tells one asking from the next; 0 if no trace is wanted
    int64_t block;  // counted with x fastest
    int warp;
} WarpChoice;
DECLARE_RECORD(WarpChoice, warp_choice)

typedef struct WarpAccess {
    int kind;  // a TrafficKind
    int bytes; // for each lane
    int64_t lanes;
    GArray *addresses; // of double: one for each of the 32 lanes
    char *array;       // what they lie in
    int64_t start;     // its address
    int element_bytes;
    bool is_combined; // the compiler turns the lanes' atomic sums into one
} WarpAccess;
DECLARE_RECORD(WarpAccess, warp_access)

// One visit to one line. Sets of lanes have lane 0 in bit 0.
typedef struct WarpStep {
    int64_t number, visit; // from 1: among all steps, and among those on this line
    int line;
    int64_t lanes, live; // that ran it, and that had not exited
    int64_t parted;      // that a branch here took away from the others
    bool waits;          // at a barrier
    GPtrArray *accesses; // of WarpAccess
} WarpStep;
DECLARE_RECORD(WarpStep, warp_step)

typedef struct WarpTrace {
    char *kernel;
    int line; // that launches it; of its launches this is the first
    Dim3 grid, block;
    int64_t block_index;
    int warp;
    bool is_whole;      // the warp was seen to exit
    int64_t step_count; // with those that were not kept
    GPtrArray *steps;   // of WarpStep
} WarpTrace;
DECLARE_RECORD(WarpTrace, warp_trace)

// The answer to one choice of warp.
typedef struct Tracing {
    WarpChoice choice;
    GPtrArray *traces; // of WarpTrace: one for each launch line
    char *problem;     // why there are none
} Tracing;
DECLARE_RECORD(Tracing, tracing)
