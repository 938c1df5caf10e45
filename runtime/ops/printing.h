// A GPU keeps printf calls in a ring until the host waits. When that is full the oldest are lost, and the
// driver does not say so. Its size is fixed once a kernel that prints has been loaded, and the larger of our
// two takes 100 ms to make, so it is chosen from the most calls that the code can make.
#pragma once

#include "runtime/ops/ops.h"

enum { BYTES_PER_PRINTF = 256, FEW_PRINTF_CALLS = 1 << 17, MANY_PRINTF_CALLS = 9 << 17 };

// Before a kernel is first loaded. False if an earlier run has fixed the ring at too small a size.
bool ops_expect_printing(Ops *ops, double calls);
// For ops itself. Once more may have been printed than fits, the report says from how many lines to warn.
void printing_note_launch(Ops *ops, const LaunchShape *shape);

static inline double most_printf_calls(const KernelInfo *kernel, Dim3 grid, Dim3 block)
{
    return kernel->printf_calls * dim3_volume(grid) * dim3_volume(block);
}
