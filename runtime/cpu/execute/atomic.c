// Atomics. Only global memory needs the processor's own, and only while other workers run. Cores that fight
// over a cell are slow, so the operands for one cell are applied in order and written back at once: those of
// neighbouring lanes, and those that a worker has put in its backlog because nothing waits for their result.
// The backlog is carried out before anything that could tell: a fence, a wait, another access to that memory.
#include "runtime/cpu/execute/spread.h"

enum { BACKLOG_CELLS = 1024 };

typedef struct {
    void *cell;
    const Step *step;
    u32 count;
    u64 operands[WARP_SIZE];
} Pending;

struct Backlog {
    u32 used_count;
    uint16_t used[BACKLOG_CELLS];
    bool is_used[BACKLOG_CELLS];
    Pending cells[BACKLOG_CELLS];
};

#define BY_SIZE(bytes, action) \
    ((bytes) == sizeof(u32) ? action(u32) : (bytes) == sizeof(u64) ? action(u64) : action(uint16_t))
#define READ(Type) __atomic_load_n((const Type *)cell, __ATOMIC_ACQUIRE)
#define WRITE(Type) (*(Type *)cell = (Type)updated, true)
#define SWAP(Type) __sync_bool_compare_and_swap((Type *)cell, (Type)old, (Type)updated)

// Leaves in `olds` what each operand found. True if it changed the cell.
ALWAYS_INLINE bool apply(void *cell, u32 bytes, ComputeLane *combine, const u64 *operands, const u64 *others,
                         u32 count, u64 *olds, bool contended)
{
    u64 old, updated;
    do {
        updated = old = BY_SIZE(bytes, READ);
        for (u32 i = 0; i < count; i++) {
            olds[i] = updated;
            updated = combine(updated, operands[i], others[i]) & UINT64_MAX >> (64 - 8 * bytes);
        }
    } while (updated != old && !(contended ? BY_SIZE(bytes, SWAP) : BY_SIZE(bytes, WRITE)));
    return updated != old;
}

static void apply_pending(Pending *pending)
{
    u64 olds[WARP_SIZE];
    apply(pending->cell, pending->step->access.bytes, pending->step->combine_in_global, pending->operands,
          pending->operands, pending->count, olds, true);
    pending->count = 0;
}

void complete_atomics(Worker *worker)
{
    Backlog *backlog = worker->backlog;
    for (; backlog && backlog->used_count; backlog->used_count--) {
        u32 slot = backlog->used[backlog->used_count - 1];
        apply_pending(&backlog->cells[slot]);
        backlog->is_used[slot] = false;
    }
    worker->deferred_in = 0;
}

// Atomics on one cell share a slot, which keeps them in order.
ALWAYS_INLINE void defer(Backlog *backlog, const Step *step, void *cell, u64 operand)
{
    u32 slot = ((uintptr_t)cell / sizeof(u32) + (uintptr_t)cell / 4096 * 293) % BACKLOG_CELLS;
    Pending *pending = &backlog->cells[slot];
    if (!backlog->is_used[slot]) {
        backlog->is_used[slot] = true;
        backlog->used[backlog->used_count++] = slot;
        pending->count = 0;
    } else if (pending->cell != cell || pending->step != step || pending->count == WARP_SIZE) {
        apply_pending(pending);
    }
    pending->cell = cell;
    pending->step = step;
    pending->operands[pending->count++] = operand;
}

static void defer_all(Warp *warp, const Step *step, const Spread *spread)
{
    Worker *worker = warp->worker;
    if (!worker->backlog) {
        worker->backlog = g_new(Backlog, 1);
        memset(worker->backlog, 0, offsetof(Backlog, cells));
    }
    const Row *values = source_row(warp, step, 1);
    EACH_LANE (warp->active)
        defer(worker->backlog, step, spread->host + spread->offsets[lane], row_get(values, step->wide, lane));
}

// The active lanes' operands and results, with no gaps.
typedef struct {
    u64 operands[WARP_SIZE], others[WARP_SIZE], olds[WARP_SIZE];
} Batch;

ALWAYS_INLINE bool apply_runs(const Step *step, const Spread *spread, Lanes active, Batch *batch, u32 bytes,
                              bool contended)
{
    ComputeLane *combine = spread->space == SPACE_GLOBAL ? step->combine_in_global : step->combine;
    bool changed = false;
    for (u32 first = 0, length; active; first += length) {
        u32 offset = spread->offsets[first_lane(active)];
        active &= active - 1;
        for (length = 1; contended && active && spread->offsets[first_lane(active)] == offset; length++)
            active &= active - 1;
        changed |= apply(spread->host + offset, bytes, combine, &batch->operands[first],
                         &batch->others[first], length, &batch->olds[first], contended);
    }
    return changed;
}

// For local memory, and for accesses that are wrong or spread over several regions.
static bool apply_each_lane(Warp *warp, const Step *step, Batch *batch)
{
    bool changed = false;
    u32 i = 0;
    EACH_LANE (warp->active) {
        Touch write = touch_of(warp, step, lane, true), read = touch_of(warp, step, lane, false);
        Space space;
        u64 copy = 0;
        void *cell = locate(warp, step, lane, write, &space);
        bool through_copy = cell && space == SPACE_LOCAL;
        if (through_copy)
            lane_access(warp, step, lane, read, &copy);
        changed |= apply(cell && !through_copy ? cell : &copy, write.bytes,
                         space == SPACE_GLOBAL ? step->combine_in_global : step->combine, &batch->operands[i],
                         &batch->others[i], 1, &batch->olds[i], true);
        if (through_copy)
            lane_access(warp, step, lane, write, &copy);
        i++;
    }
    return changed;
}

VECTORISED(bool, atomic, (Warp * warp, const Step *step), (warp, step))
{
    Spread spread;
    bool regular = find_spread(warp, step, &spread) && spread.space != SPACE_LOCAL;
    if (regular && spread.space == SPACE_GLOBAL && may_be_deferred(warp->worker, step)) {
        defer_all(warp, step, &spread);
        return true;
    }
    if (step->access.strong || !regular || spread.space == SPACE_GLOBAL)
        complete_atomics(warp->worker);
    Batch batch;
    u32 count = 0;
    const Row *operands = source_row(warp, step, 1), *others = source_row(warp, step, 2);
    EACH_LANE (warp->active) {
        batch.operands[count] = row_get(operands, step->wide, lane);
        batch.others[count++] = row_get(others, step->wide, lane);
    }
    bool contended = regular && spread.space == SPACE_GLOBAL && warp->worker->launch->parallel, changed;
    if (!regular)
        changed = apply_each_lane(warp, step, &batch);
    else if (!contended && step->access.bytes == sizeof(u32))
        changed = apply_runs(step, &spread, warp->active, &batch, sizeof(u32), false);
    else
        changed = apply_runs(step, &spread, warp->active, &batch, step->access.bytes, contended);
    if (step->result_count) {
        count = 0;
        EACH_LANE (warp->active)
            row_set(result_row(warp, step, 0), step->wide, lane, batch.olds[count++]);
        if (!changed)
            warp_poll(warp);
    }
    return !warp->block->failed;
}
Effect *const effect_atomic[VECTOR_LEVELS] = VARIANTS(atomic);

bool effect_fence(Warp *warp, const Step *step G_GNUC_UNUSED)
{
    complete_atomics(warp->worker);
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}
