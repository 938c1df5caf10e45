// Ends the macro that our <iostream> defines for CUDA 12.4. The "./" reaches the toolkit's own file.
#include <cub/./util_type.cuh>
#undef Test
#define __WARPBOX_CUB_TYPES_READ
