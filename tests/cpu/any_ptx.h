// Runs any text as PTX on the CPU device, for the fuzzer and for the test of its seeds.
#pragma once

#include "runtime/ops/device.h"

// Decodes each kernel and runs it briefly, with a buffer's address for each argument. `is_strict` is as in a
// check. Gives the first failure.
cudaError_t run_any_ptx(const char *text, bool is_strict);
