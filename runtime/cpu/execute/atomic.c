// Atomics. Only global memory needs the processor's own, and only while other workers run. Cores that fight
// over a cell are slow, so the operands for one cell are applied in order and written back at once: those of
// neighbouring lanes, and those that a worker has put in its backlog because nothing waits for their result.
// The backlog is carried out before anything that could tell: a fence, a wait, another access to that memory.
#include <math.h>

#include "runtime/cpu/execute/spread.h"

enum { BACKLOG_CELLS = 1024, CELLS_IN_A_LINE = 64 / sizeof(u32) };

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

// Floats are added one by one, since how a sum loses small terms is a thing that people come to see.
ALWAYS_INLINE u64 float_sum(u64 old, ComputeLane *add, const u64 *operands, u32 count, u64 *olds)
{
    f32 sum = f32_of(old);
    for (u32 i = 0; i < count; i++) {
        olds[i] = bits_of_f32(sum);
        sum += f32_of(operands[i]);
        if (G_UNLIKELY(!(fabsf(sum) > 0x1p-96F))) // a NaN, or small enough for flushing to matter
            sum = f32_of(add(olds[i], operands[i], 0));
    }
    return bits_of_f32(sum);
}

// Leaves in `olds` what each operand found. True if it changed the cell.
ALWAYS_INLINE bool apply(void *cell, u32 bytes, Combining how, ComputeLane *combine, const u64 *operands,
                         const u64 *others, u32 count, u64 *olds, bool contended)
{
    u64 old, updated;
    do {
        updated = old = BY_SIZE(bytes, READ);
        if (how == COMBINE_FLOAT_SUM) {
            updated = float_sum(old, combine, operands, count, olds);
            continue;
        }
        for (u32 i = 0; i < count; i++) {
            olds[i] = updated;
            updated =
                how == COMBINE_INTEGER_SUM ? updated + operands[i] : combine(updated, operands[i], others[i]);
            updated &= UINT64_MAX >> (64 - 8 * bytes);
        }
    } while (updated != old && !(contended ? BY_SIZE(bytes, SWAP) : BY_SIZE(bytes, WRITE)));
    return updated != old;
}

static void apply_pending(Pending *pending)
{
    const Step *step = pending->step;
    u64 olds[WARP_SIZE];
    apply(pending->cell, step->access.bytes, step->mode, step->combine_in_global, pending->operands,
          pending->operands, pending->count, olds, true);
    pending->count = 0;
}

// What costs is taking a cache line from another core, so a full slot's neighbours go with it.
static void apply_line(Backlog *backlog, u32 slot)
{
    for (u32 first = slot - slot % CELLS_IN_A_LINE, i = first; i < first + CELLS_IN_A_LINE; i++)
        if (backlog->is_used[i] && backlog->cells[i].count)
            apply_pending(&backlog->cells[i]);
}

void complete_atomics(Worker *worker)
{
    Backlog *backlog = worker->backlog;
    for (; backlog && backlog->used_count; backlog->used_count--) {
        u32 slot = backlog->used[backlog->used_count - 1];
        if (backlog->cells[slot].count)
            apply_pending(&backlog->cells[slot]);
        backlog->is_used[slot] = false;
    }
    worker->deferred_in = 0;
}

// Atomics on one cell share a slot, which keeps them in order. The cells of a cache line have neighbouring
// ones.
ALWAYS_INLINE u32 slot_for(u32 address)
{
    return (address / sizeof(u32) + address / 4096 * 19 * CELLS_IN_A_LINE) % BACKLOG_CELLS;
}

ALWAYS_INLINE void defer(Backlog *backlog, u32 slot, const Step *step, void *cell, u64 operand)
{
    Pending *pending = &backlog->cells[slot];
    if (!backlog->is_used[slot]) {
        backlog->is_used[slot] = true;
        backlog->used[backlog->used_count++] = slot;
        pending->count = 0;
    } else if (pending->cell != cell || pending->step != step) {
        if (pending->count)
            apply_pending(pending);
    } else if (step->mode >= COMBINE_ANY_ORDER && pending->count) {
        u64 *all = &pending->operands[0];
        *all = step->mode == COMBINE_INTEGER_SUM ? *all + operand : step->combine(*all, operand, 0);
        return;
    } else if (pending->count == WARP_SIZE) {
        apply_line(backlog, slot);
    }
    pending->cell = cell;
    pending->step = step;
    pending->operands[pending->count++] = operand;
}

ALWAYS_INLINE void defer_all(Warp *warp, const Step *step, const Spread *spread)
{
    Worker *worker = warp->worker;
    if (!worker->backlog) {
        worker->backlog = g_new(Backlog, 1);
        memset(worker->backlog, 0, offsetof(Backlog, cells));
    }
    const Row *values = source_row(warp, step, 1);
    Backlog *backlog = worker->backlog;
    uint8_t *host = spread->host;
    Row slots;
    EVERY_LANE ()
        slots.narrow[lane] = slot_for((u32)(uintptr_t)host + spread->offsets[lane]);
    EACH_LANE (warp->active)
        defer(backlog, slots.narrow[lane], step, host + spread->offsets[lane],
              row_get(values, step->wide, lane));
}

// The active lanes' operands and results, with no gaps.
typedef struct {
    u64 operands[WARP_SIZE], others[WARP_SIZE], olds[WARP_SIZE];
} Batch;

ALWAYS_INLINE bool apply_runs(const Step *step, const Spread *spread, Lanes active, Batch *batch, u32 bytes,
                              Combining how, bool contended)
{
    ComputeLane *combine = spread->space == SPACE_GLOBAL ? step->combine_in_global : step->combine;
    bool changed = false;
    for (u32 first = 0, length; active; first += length) {
        u32 offset = spread->offsets[first_lane(active)];
        active &= active - 1;
        for (length = 1; contended && active && spread->offsets[first_lane(active)] == offset; length++)
            active &= active - 1;
        changed |= apply(spread->host + offset, bytes, how, combine, &batch->operands[first],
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
        changed |= apply(cell && !through_copy ? cell : &copy, write.bytes, step->mode,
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
    bool is_plain_word = !contended && step->access.bytes == sizeof(u32);
    if (!regular)
        changed = apply_each_lane(warp, step, &batch);
    else if (is_plain_word && step->mode == COMBINE_INTEGER_SUM)
        changed = apply_runs(step, &spread, warp->active, &batch, sizeof(u32), COMBINE_INTEGER_SUM, false);
    else if (is_plain_word)
        changed = apply_runs(step, &spread, warp->active, &batch, sizeof(u32), step->mode, false);
    else
        changed = apply_runs(step, &spread, warp->active, &batch, step->access.bytes, step->mode, contended);
    if (step->result_count) {
        if (!changed)
            warp_watch(warp, step->access.space, lane_address(warp, step, first_lane(warp->active)));
        count = 0;
        EACH_LANE (warp->active)
            row_set(result_row(warp, step, 0), step->wide, lane, batch.olds[count++]);
    }
    return !warp->block->failed;
}
Effect *const effect_atomic[VECTOR_LEVELS] = VARIANTS(atomic);

bool effect_fence(Warp *warp, const Step *)
{
    complete_atomics(warp->worker);
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}
