// nvcc always includes this one, so its names are among the builtins.
#include <warpbox_builtins.h>
