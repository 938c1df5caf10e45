#pragma once

#include <driver_types.h>
#include <stdbool.h>

// "cudaErrorInvalidValue"
const char *status_name(cudaError_t status);
// Whether a kernel caused it, after which every call returns it and the process is of no more use.
bool status_is_fault(cudaError_t status);
