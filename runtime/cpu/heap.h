// What malloc in a kernel draws on. Its books lie outside device memory, where no kernel can spoil them.
#pragma once

#include "runtime/cpu/memory.h"

enum { DEFAULT_HEAP_BYTES = 8 << 20 };

typedef struct {
    GMutex lock;
    const Allocation *space; // NULL until a kernel needs it
    GTree *taken;            // offset to bytes
    size_t bytes, cursor;
    size_t refused; // the least size that has found no gap since the last release; 0 if none
} Heap;

void heap_prepare(Heap *heap, Memory *memory);
// 0 if there is no room.
Address heap_allocate(Heap *heap, size_t bytes);
// False if the address is not one that heap_allocate gave.
bool heap_release(Heap *heap, Address address);
