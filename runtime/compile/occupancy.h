// How many blocks of a kernel fit on an SM, and what keeps more from fitting.
#pragma once

#include "runtime/compile/architecture.h"
#include "runtime/report/report.h"

// With the limit on dynamic shared memory raised to its maximum, as a plan does by itself.
int occupancy_blocks(const Architecture *architecture, const KernelInfo *kernel, int64_t threads,
                     int64_t shared);
void occupancy_describe(const Architecture *architecture, const KernelInfo *kernel, Dim3 block,
                        int64_t shared, Occupancy *occupancy);
// What its registers and __launch_bounds__ allow.
int occupancy_largest_block(const Architecture *architecture, const KernelInfo *kernel);
// Of the sizes that give the most occupancy, the one nearest to 256.
int occupancy_best_block(const Architecture *architecture, const KernelInfo *kernel);
// A grid of zeros stands for no launch.
Limits *occupancy_limits(const Architecture *architecture, const KernelInfo *kernel, Dim3 grid, Dim3 block,
                         int64_t shared);
