// The checks and the choice of a device that posts take from the samples' header of this name.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "helper_functions.h"

inline const char *warpbox_status_text(cudaError_t status) { return cudaGetErrorString(status); }
template <class Status> const char *warpbox_status_text(Status) { return "a library's error"; }

template <class Status> void warpbox_check(Status status, const char *what, const char *file, int line)
{
    if (status) {
        fprintf(stderr, "%s:%d: %s: error %d, %s\n", file, line, what, (int)status, warpbox_status_text(status));
        exit(EXIT_FAILURE);
    }
}

#define checkCudaErrors(call) warpbox_check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) warpbox_check(cudaGetLastError(), message, __FILE__, __LINE__)
#define EXIT_WAIVED 2
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

inline int gpuGetMaxGflopsDeviceId() { return 0; }
inline int gpuDeviceInit(int device) { checkCudaErrors(cudaSetDevice(device)); return device; }
inline int findCudaDevice(int, const char **) { return gpuDeviceInit(0); }
inline const char *_cudaGetErrorEnum(cudaError_t status) { return cudaGetErrorName(status); }
// FP32 lanes in an SM, from sm_50 on.
inline int _ConvertSMVer2Cores(int major, int minor) { return major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128; }
