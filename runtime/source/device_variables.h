// Host code that touches a __device__ or __constant__ variable reaches only the host's stand-in for it. g++
// cannot know, so this is read from the text, and passed over where a name could mean something else.
#pragma once

#include "runtime/source/unit.h"

void warn_of_device_variables(const Unit *unit, GPtrArray *findings);
