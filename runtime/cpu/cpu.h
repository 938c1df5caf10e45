// The CPU device: it runs the PTX that NVRTC made, as the GPU that `architecture` describes would.
#pragma once

#include "runtime/ops/device.h"

Device *cpu_open(const Architecture *architecture);
