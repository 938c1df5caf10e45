// What one thread of the host counts during a launch, in the hooks of a probe. A block's state is NULL, but
// for the block whose warp is followed.
#pragma once

#include "runtime/count/recorder.h"
#include "runtime/ops/probe.h"

typedef struct Tallies Tallies;

typedef struct {
    uint32_t warp;
    Recorder *recorder;
    uint32_t live; // its lanes that have not exited
} Followed;

void *tallies_new(void *owner);
void *tallies_owner(const Tallies *tallies);
// Adds them to `lines`, which has a LineCounts or NULL for each line. `executions` has a count for each of
// the kernel's instructions, over all threads so far.
void tallies_end(Tallies *tallies, GPtrArray *lines, GArray *executions);

void tally_instruction(const ProbePlace *at, uint32_t present, uint32_t live);
void tally_access(const ProbeAccess *access);
