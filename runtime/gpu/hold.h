// Holding streams back while work is queued on them, so that the host's pace is not in its time.
#pragma once

#include "runtime/ops/device.h"

// Leaves the device without holds if it has no pinned word to spare.
void gpu_add_holds(Device *device);
