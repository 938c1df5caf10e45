// What the files that run a plan share.
#pragma once

#include "runtime/ops/ops.h"
#include "runtime/plan/job.h"
#include "runtime/source/schedule.h"

typedef struct {
    DeviceKernel *code;   // the routine itself
    DeviceKernel *kernel; // what a launch's routine launches
    const KernelInfo *info;
    char *packed; // its arguments, `stride` bytes for each instance
    size_t stride;
} LoadedRoutine;

typedef struct {
    Ops *ops;
    const PlanJob *job;
    const Schedule *schedule;
    DeviceModule *module, *plan_module;
    // By their index in the schedule:
    Allocation **allocations;
    Allocation **stand_ins; // device copies of pageable buffers, made when an expression needs one
    Stream **streams;
    Event **events;
    LoadedRoutine *routines;
    GHashTable *failures; // from a PlanBuffer to the bits of its last expect that failed
} Runner;

// Each returns false if the plan cannot go on.
bool run_packing(Runner *runner, const Routine *routine);
bool run_fill(Runner *runner, const Action *action);
bool run_expect(Runner *runner, const Action *action);
bool run_file_load(Runner *runner, const PlanBuffer *buffer);
