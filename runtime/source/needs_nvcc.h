// What a program may hold that cannot be split into a host and a device half.
#pragma once

#include "runtime/source/unit.h"

// Why only nvcc can build this program, or NULL.
const char *host_needs_nvcc(const Unit *unit);
