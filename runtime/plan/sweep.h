// Launches the routine of a fill or an expect over a buffer's elements.
#pragma once

#include "runtime/plan/routine_abi.h"
#include "runtime/plan/runner.h"

enum {
    SWEEP_BLOCK = 256,
    MAX_SWEEP_BLOCKS = 1024,
    MAX_SWEEP_WARPS = MAX_SWEEP_BLOCKS * SWEEP_BLOCK / WARP_SIZE
};

// Brings what the routine reads to where its kernel can reach it.
bool sweep_prepare(Runner *runner, const Action *action);
// Where that is for a buffer.
Address sweep_address(const Runner *runner, const PlanBuffer *buffer);
// Runs over [sweep.first, sweep.end), and sets the rest of what describes the buffer. Returns the number of
// warps, or 0 if the plan cannot go on.
int sweep_run(Runner *runner, const Action *action, Sweep sweep);
