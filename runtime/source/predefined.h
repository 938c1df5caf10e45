// The numbers that g++ and its C library give device code under nvcc, and that NVRTC lacks. An #if takes an
// unknown name for 0, so without them a kernel could take another branch than the host code.
#pragma once

#include "runtime/source/unit.h"

// A #define for each that the source names. Others stay out, as the toolkit's headers expect.
char *predefined_macros(const Unit *unit);
bool is_predefined(const char *name);
