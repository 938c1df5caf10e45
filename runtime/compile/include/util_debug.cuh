// Before CUDA 12.4, CUB reads this after util_type.cuh: here ends the macro that our <iostream> defines.
#undef Test
#define __WARPBOX_CUB_TYPES_READ
#include <cub/util_debug.cuh>
