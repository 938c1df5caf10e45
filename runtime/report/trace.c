#include "runtime/report/trace.h"

// clang-format off
DEFINE_RECORD(WarpChoice, warp_choice,
    FIELD(WarpChoice, serial, INT64),
    FIELD(WarpChoice, block, INT64),
    FIELD(WarpChoice, warp, INT))

DEFINE_RECORD(WarpAccess, warp_access,
    FIELD(WarpAccess, kind, INT),
    FIELD(WarpAccess, bytes, INT),
    FIELD(WarpAccess, lanes, INT64),
    FIELD(WarpAccess, addresses, NUMBERS),
    FIELD(WarpAccess, array, TEXT),
    FIELD(WarpAccess, start, INT64),
    FIELD(WarpAccess, element_bytes, INT),
    FIELD(WarpAccess, is_combined, BOOL))

DEFINE_RECORD(WarpStep, warp_step,
    FIELD(WarpStep, number, INT64),
    FIELD(WarpStep, visit, INT64),
    FIELD(WarpStep, line, INT),
    FIELD(WarpStep, lanes, INT64),
    FIELD(WarpStep, live, INT64),
    FIELD(WarpStep, parted, INT64),
    FIELD(WarpStep, waits, BOOL),
    FIELD(WarpStep, accesses, LIST, .record = &warp_access_type))

DEFINE_RECORD(WarpTrace, warp_trace,
    FIELD(WarpTrace, kernel, TEXT),
    FIELD(WarpTrace, line, INT),
    FIELD(WarpTrace, grid, DIM3),
    FIELD(WarpTrace, block, DIM3),
    FIELD(WarpTrace, block_index, INT64),
    FIELD(WarpTrace, warp, INT),
    FIELD(WarpTrace, is_whole, BOOL),
    FIELD(WarpTrace, step_count, INT64),
    FIELD(WarpTrace, steps, LIST, .record = &warp_step_type))

DEFINE_RECORD(Tracing, tracing,
    FIELD(Tracing, choice, RECORD, .record = &warp_choice_type),
    FIELD(Tracing, problem, TEXT),
    FIELD(Tracing, traces, LIST, .record = &warp_trace_type))
// clang-format on
