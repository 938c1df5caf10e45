// GPU and pinned memory. Released blocks wait in a small pool for a request of the same size, since a
// rerun asks for the same buffers and the driver takes up to milliseconds for each.
#pragma once

#include "runtime/ops/device.h"

cudaError_t gpu_allocate(Device *device, MemoryKind kind, size_t bytes, Address *address);
void gpu_release(Device *device, MemoryKind kind, Address address);
