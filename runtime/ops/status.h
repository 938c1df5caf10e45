// CUDA's status codes, which its two APIs number alike.
#pragma once

#include <driver_types.h>

const char *status_name(cudaError_t status);        // "cudaErrorInvalidValue"
const char *status_driver_name(cudaError_t status); // "CUDA_ERROR_INVALID_VALUE"
const char *status_text(cudaError_t status);        // "invalid argument", as programs expect to print it
// Whether a kernel caused it, after which every call returns it and the process is of no more use.
bool status_is_fault(cudaError_t status);
