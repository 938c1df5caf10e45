// For tests of how a source is split into a host and a device half.
#pragma once

#include "tests/support/session.h"

void assert_compiles(const char *source, guint kernels);
// Runs `body` as main(), which must print `output` with no finding and no help from nvcc.
void assert_splits(const char *declarations, const char *body, const char *output);
// Returns whether the test is skipped.
bool skip_without_nvcc(void);
