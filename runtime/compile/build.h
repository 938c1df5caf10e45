// From a request to its kernels, their limits, and a job that a worker can run. Up to three compiles
// take part: the user's kernels; the plan's questions about the file; and, once those are answered, the
// plan's own kernels. A build asks for each and is advanced again when one has finished.
#pragma once

#include "runtime/compile/architecture.h"
#include "runtime/compile/cache.h"
#include "runtime/plan/job.h"

// They can compile at the same time. A program's host code takes the plan's lane. Nothing waits for the last.
typedef enum { LANE_KERNELS, LANE_PLAN, LANE_CHECK, LANE_BACKGROUND, LANE_COUNT } Lane;

// A new reference to the result if it is at hand. Otherwise it sees that the job gets done, and gives NULL.
typedef Compiled *(*CompileService)(Lane lane, const CompileJob *job, const char *key, bool lasting);

typedef struct Build Build;

// Takes the request.
Build *build_new(Request *request);
void build_free(Build *build);

const Request *build_request(const Build *build);
// As the compiler and failed asserts name the source.
const char *build_source_name(const Build *build);
// The architecture that the request or its plan asks for, or NULL.
const char *build_arch(const Build *build);
// Returns whether the build is finished. Its target must be the same each time.
bool build_advance(Build *build, const Architecture *architecture, const char *arch, bool on_cpu,
                   CompileService compile);

bool build_is_on_cpu(const Build *build);

// Of a finished build:
Report *build_report(Build *build);
// A "run" message, or NULL if nothing is to run. `reusable` is whether the worker may run another after it.
Message *build_job(const Build *build, bool for_checkers, int store_half, const GPtrArray *previous,
                   bool *reusable);
// Compiles the kernels again, for the checkers. Returns whether that is done.
bool build_advance_checked(Build *build, CompileService compile);
// Of a plan.
int64_t build_buffer_bytes(const Build *build);
