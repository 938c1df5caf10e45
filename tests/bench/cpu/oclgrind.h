// Runs a kernel of kernels.cl under Oclgrind.
#pragma once

#include "runtime/report/record.h"

enum { ELEMENTS = 1 << 20 }; // floats in each of a kernel's two buffers

// Milliseconds for its whole process, or NaN if it cannot be run.
double time_oclgrind(const char *kernel, int n, Dim3 grid, Dim3 block, bool with_checkers);
