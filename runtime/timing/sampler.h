// Plays a stretch of tape over and over, from the same inputs, until its time is known.
#pragma once

#include "runtime/timing/snapshot.h"
#include "runtime/timing/tape.h"

typedef enum {
    EFFORT_FULL,
    EFFORT_QUICK,  // for a point of a sweep
    EFFORT_REPEAT, // for a line's later repeats
} Effort;

typedef struct {
    Instruments *instruments;
    Tape *tape;
    int from, to;
    const Snapshot *inputs;
    Effort effort;
    bool is_cold;
    gint64 deadline; // by which to stop, once there is one sample
} Sampling;

// Appends at least one sample, unless it fails. Clears `were_held` if they have the host's pace in them.
cudaError_t sample(const Sampling *sampling, GArray *samples, bool *were_held);
