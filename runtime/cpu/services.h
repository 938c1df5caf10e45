// The part of the device interface that only whole programs use.
#pragma once

#include "runtime/cpu/execute/launch.h"

void cpu_add_services(Device *device, Machine *machine);
