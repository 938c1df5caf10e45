// NVIDIA packs this header apart from the runtime's, so a fetched toolkit lacks it.
#pragma once

#include <driver_types.h>

extern "C" cudaError_t cudaProfilerStart(void);
extern "C" cudaError_t cudaProfilerStop(void);
