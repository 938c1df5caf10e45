// The device's global memory. Allocations lie far apart, so that a stray address tells which one it strayed
// from. Device memory has addresses that mean nothing to the host, as on a GPU; pinned and managed memory
// have the host's own. None of this changes during a launch, so kernels look things up without a lock.
#pragma once

#include "runtime/ops/device.h"

enum { OVERRUN_REACH = 1 << 20 }; // how far outside its buffer an access goes unpunished

typedef struct {
    Address address;
    size_t bytes;
    uint8_t *host;
    size_t capacity;
    MemoryKind kind;
    bool freed;         // it keeps its contents for the next allocation that it suits
    const char *symbol; // of a module's variable
} Allocation;

typedef struct {
    GPtrArray *allocations; // by address
    GQueue freed;           // oldest first
    size_t freed_bytes, used_bytes, limit;
    Address device_end; // of the newest device allocation
    bool quarantines;   // what is freed is not handed out again
} Memory;

Memory memory_open(size_t limit);
// NULL if there is no room.
Allocation *memory_allocate(Memory *memory, MemoryKind kind, size_t bytes);
void memory_release(Memory *memory, Address address);
// Lets kernels use host memory that stays the host's to free.
void memory_adopt(Memory *memory, Address address, size_t bytes);
void memory_forget(Memory *memory, Address address);

// NULL if there is none within `reach`.
const Allocation *memory_nearest(const Memory *memory, Address address, uint64_t reach);
// For copies: any address that is not the device's is the host's. NULL if it runs off a device allocation.
void *memory_on_host(const Memory *memory, Address address, size_t bytes);
MemoryKind memory_kind_at(const Memory *memory, Address address);

static inline bool allocation_holds(const Allocation *allocation, Address address, size_t bytes)
{
    uint64_t offset = address - allocation->address;
    return offset < allocation->bytes && bytes <= allocation->bytes - offset;
}
