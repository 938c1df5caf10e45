// The part of the device interface that only whole programs use.
#pragma once

#include "runtime/ops/device.h"

void gpu_add_services(Device *device, int gpu);
