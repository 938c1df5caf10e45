// A real GPU, through the Driver API. libcuda is opened at first use. Never fork after calling these.
#pragma once

#include "runtime/ops/device.h"

typedef struct GpuInfo {
    int count;          // of GPUs that the driver shows
    int driver_version; // the newest CUDA that it supports: 13000 for 13.0
    bool exclusive;     // it takes one context at a time
    Architecture architecture;
} GpuInfo;
DECLARE_RECORD(GpuInfo, gpu_info)

// Needs no context. The error says why there is no such GPU, in words that fit a title bar.
GpuInfo *gpu_probe(int number, GError **error);
// Takes the primary context of a GPU that gpu_probe has found; `info` must outlast the device.
Device *gpu_open(int number, const GpuInfo *info, GError **error);
int64_t gpu_free_memory(void);
