// What the files of the Driver API share.
#pragma once

#include <cuda.h>

#include "runtime/cudart/state.h"

#define DRIVER(work, ...) CALL_AS(DRIVER_CALL, __func__, work, __VA_ARGS__)
#define DRIVER_ASK(work, ...) CALL_AS(DRIVER_QUERY, __func__, work, __VA_ARGS__)
