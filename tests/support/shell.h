// The batch commands, as a user types them.
#pragma once

#include "tests/support/test.h"

// Runs a shell line in the test's folder, where `warpbox` is the program on the test's device. Returns its
// standard output, and checks its exit status.
char *shell(const char *line, int exit_status);
void assert_prints(const char *line, int exit_status, const char *text);
