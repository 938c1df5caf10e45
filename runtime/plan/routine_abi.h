// What the host and the plan's generated kernels pass each other. The other side is warpbox_plan.cuh.
#pragma once

#include "runtime/source/facts.h"

#define ROUTINE_NAME_FORMAT "warpbox_routine_%d"

enum { PACKING_BLOCK = 128 };

typedef struct {
    int64_t first, end, per_block, columns;
    uint64_t seed;
    double tolerance, mean;            // a tolerance below 0 asks for the type's own
    uint64_t sums, failures, mismatch; // addresses
} Sweep;

static inline uint64_t random_seed(const char *buffer)
{
    return g_str_hash(buffer) * UINT64_C(0xA24BAED4963EE407);
}

typedef struct {
    int64_t part, offset, got_code, want_code;
    uint64_t got, want;
} SweepMismatch;

// warpbox::code_<T>, taken apart.
typedef struct {
    ScalarKind kind;
    bool lettered;
    int size, count;
} Parts;

static inline Parts parts_from_code(int64_t code)
{
    return (Parts){code & 0x7F, code & 0x80, (int)(code >> 8 & 0xFFFFFF), (int)(code >> 32)};
}

// "", ".y" or "[1]"
static inline char *part_name(Parts parts, int part)
{
    if (parts.lettered)
        return g_strdup_printf(".%c", "xyzw"[part & 3]);
    return parts.count > 1 ? g_strdup_printf("[%d]", part) : g_strdup("");
}
