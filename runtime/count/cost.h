// What one memory instruction of one warp costs: the rules of sectors and banks, as Nsight Compute shows
// them.
#pragma once

#include "runtime/compile/architecture.h"
#include "runtime/report/counts.h"

enum { SECTOR_BYTES = 32, SHARED_BANKS = 32, BANK_BYTES = 4 };

typedef struct {
    TrafficKind kind;
    uint32_t lanes; // lane 0 is bit 0
    uint32_t bytes; // for each lane: a power of two up to a sector, to which its address is aligned
    const uint64_t *addresses;
    bool is_combined; // atomic sums of integers at one address, which the assembler adds up within the warp
} MemoryRequest;

Traffic request_cost(const MemoryRequest *request);
// For shared memory: the same, and the pass, from 0, that serves each lane.
Traffic request_passes(const MemoryRequest *request, uint8_t pass_of[WARP_SIZE]);

static inline bool lanes_have(uint32_t lanes, int lane)
{
    return lanes >> lane & 1;
}

static inline int lanes_count(uint32_t lanes)
{
    return lanes == UINT32_MAX ? WARP_SIZE : __builtin_popcount(lanes);
}
