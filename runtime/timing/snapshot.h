// A copy of all memory that kernels can write, to go back to between replays and after them.
#pragma once

#include "runtime/timing/instruments.h"

typedef struct {
    Address address;
    size_t bytes;
} Region;

typedef struct Snapshot Snapshot;

// Of an idle device. The copy lies on the GPU, or else on the host. NULL if neither has room.
Snapshot *snapshot_take(Instruments *instruments, const GArray *regions);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

// Leaves out of later restores what is the same in `after`, and what had never been written: neither is an
// input that the work overwrites, and copying it would disturb the cache.
cudaError_t snapshot_narrow(Snapshot *snapshot, const Snapshot *after);
// Queues the copies back on the instruments' stream.
cudaError_t snapshot_restore(const Snapshot *snapshot);
