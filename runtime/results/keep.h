// Brings a buffer back from the device into the store, and reports its figures.
#pragma once

#include "runtime/ops/ops.h"
#include "runtime/results/store.h"

typedef struct {
    guint8 *store;               // NULL to keep nothing
    int64_t next, end;           // the room that is left in it
    const GPtrArray *previous;   // of StoredBuffer: the run before
    GPtrArray *kept;             // of StoredBuffer: this run
    const Allocation *following; // the one after that being added, if the caller knows
    struct {
        Address to, from;
        size_t bytes;
    } ahead; // a copy that has been started
} Keeper;

// For a worker with time to spare. Another may be writing to the store meanwhile.
void keeper_warm_up(guint8 *store);
Keeper keeper_start(guint8 *store, int half, const GPtrArray *previous, GPtrArray *kept);
// `rows` is 0 for one dimension. All work on the buffer must have finished.
void keeper_add(Keeper *keeper, Ops *ops, const Allocation *allocation, const ElementType *type, int64_t rows,
                bool may_be_unwritten);
// For the buffer just added: a bit for each element, set where it failed an expect.
void keeper_add_failures(Keeper *keeper, GBytes *bits);
