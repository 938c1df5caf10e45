// Runs a whole program in this process, with its CUDA calls going to ops.
#pragma once

#include "runtime/cudart/job.h"
#include "runtime/ops/ops.h"

typedef struct {
    Ops *ops;
    ProgramJob *job;
    DeviceModule *module;
    GBytes **parts; // of the job's message
    guint8 *store;  // may be NULL
    // However the program ends, on whichever thread. It must not return.
    void (*ended)(Ops *ops, RunOutcome *outcome);
} ProgramSetup;

[[noreturn]] void program_run(const ProgramSetup *setup);
