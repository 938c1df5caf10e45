// NVRTC's --minimal leaves textures, surfaces and the runtime API out of what it reads before each source,
// which takes a sixth off a small compile. The code that it makes is the same.
#pragma once

#include "runtime/compile/nvrtc.h"

// Whether the job names nothing that is left out, and includes no header that might.
bool minimal_suffices(const CompileJob *job);
