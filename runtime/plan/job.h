// All that a worker needs to carry a plan out. It parses and schedules the plan again for itself, which
// costs less than sending a million unrolled actions would.
#pragma once

#include "runtime/report/report.h"
#include "runtime/results/store.h"

typedef struct PlanJob {
    Request request; // its source is only the plan's lines
    GArray *lines;   // of double: where each of those stands in the user's source
    Facts facts;
    GPtrArray *kernels;      // of KernelInfo
    GArray *routine_kernels; // of double: for each routine, the kernel that it launches, or -1
    // Pairs of symbols: a variable of the user's module, and its copy that the plan's expressions read.
    GStrv mirrored;
    // A module with the key of the one that is loaded need not be loaded again. One that holds state has
    // none.
    char *module_key, *plan_module_key;
    int store_half;
    GPtrArray *previous; // of StoredBuffer
    // The worker sets these:
    bool skips_results; // neither expects nor buffers are wanted
    bool is_rehearsal;  // it is only prepared, which leaves kernels loaded and buffers in the device's pool
} PlanJob;
DECLARE_RECORD(PlanJob, plan_job)

// The byte strings that travel with a job.
enum { JOB_CUBIN, JOB_PTX, JOB_PLAN_CUBIN, JOB_PLAN_PTX, JOB_PART_COUNT };

typedef struct RunOutcome {
    bool has_results;
    GPtrArray *kept;       // of StoredBuffer
    bool is_spent;         // the worker cannot be used again
    bool needs_new_worker; // so nothing was done
} RunOutcome;
DECLARE_RECORD(RunOutcome, run_outcome)
