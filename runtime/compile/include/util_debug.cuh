// Before CUDA 12.4, CUB reads this after util_type.cuh: here ends the macro that our <iostream> defines.
#undef Test
#include <cub/util_debug.cuh>
