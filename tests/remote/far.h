#pragma once

#include "tests/support/session.h"

#define FAR_SOURCE                                                                                       \
    "//@ buffer int x[4] = i\n//@ launch k<<<1, 4>>>(x)\n__global__ void k(int *x) { x[threadIdx.x] += " \
    "700; }\n"

// Runs a plan that needs local headers and data, changes them, and runs it again.
void assert_files_travel(Session *session, char *via);
