// The limits of a GPU: from a table for each architecture, or from the driver for a real one.
#pragma once

#include "runtime/report/record.h"

typedef struct Architecture {
    int number;  // 90 for sm_90
    char *model; // the GPU that sm_count and memory are of
    int sm_count;
    int64_t memory;
    int max_threads_per_sm;
    int registers_per_block;
    int shared_per_sm, shared_per_block_optin, shared_reserved;
} Architecture;
DECLARE_RECORD(Architecture, architecture)

// The same on every architecture that NVRTC targets.
enum {
    WARP_SIZE = 32,
    MAX_THREADS_PER_BLOCK = 1024,
    MAX_BLOCK_Z = 64,
    MAX_GRID_X = 2147483647,
    MAX_GRID_YZ = 65535,
    REGISTERS_PER_SM = 65536,
    MAX_REGISTERS_PER_THREAD = 255,
    SHARED_WITHOUT_OPTIN = 49152,
};

#define DEFAULT_ARCHITECTURE "sm_90"

// Takes "sm_86", "sm_90a", "compute_86", "86" or "8.6". NULL if there is no such architecture.
const Architecture *architecture_named(const char *name);
// 90 for any spelling of sm_90a, whether or not there is such an architecture; 0 for any other text.
int64_t architecture_number(const char *name);
// "sm_90a" for any spelling of it that architecture_named takes.
char *architecture_spelling(const char *name);
