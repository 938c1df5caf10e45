// Old CUB reads this next after util_type.cuh, so here ends the macro that our <iostream> defines.
#undef Test
#include <cub/util_debug.cuh>
