// Whether a GPU would take a launch, and if not, why. It needs no device, so `info` can say so too.
#pragma once

#include <driver_types.h>

#include "runtime/compile/architecture.h"
#include "runtime/report/report.h"

typedef struct {
    const KernelInfo *kernel;
    int line;
    Dim3 grid, block;
    int64_t shared;
    bool cooperative;
    int shared_limit; // what a program has opted in to; 0 for all that there is
} LaunchShape;

// The status that the launch would get. Any other than success comes with a finding.
cudaError_t launch_check(const Architecture *architecture, const LaunchShape *shape, GPtrArray *findings);
// The report's entry for it, with no status yet.
Launch *launch_describe(const Architecture *architecture, const LaunchShape *shape, const char *stream);
