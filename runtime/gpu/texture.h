// Arrays and texture objects: the runtime API's descriptions, put into the driver's terms.
#pragma once

#include "runtime/ops/device.h"

void gpu_add_textures(Device *device);
