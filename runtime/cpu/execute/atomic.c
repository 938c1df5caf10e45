// Atomics. Neighbouring lanes with one address are applied in order and written back at once. Only global
// memory needs the processor's own atomics, and only while other workers run.
#include "runtime/cpu/execute/state.h"
#include "runtime/cpu/operations/formats.h"

#define BY_SIZE(bytes, action) \
    ((bytes) == sizeof(u32) ? action(u32) : (bytes) == sizeof(u64) ? action(u64) : action(uint16_t))

ALWAYS_INLINE u64 read_cell(const void *cell, u32 bytes)
{
#define READ(Type) __atomic_load_n((const Type *)cell, __ATOMIC_ACQUIRE)
    return BY_SIZE(bytes, READ);
}

ALWAYS_INLINE bool replace_cell(void *cell, u32 bytes, u64 old, u64 new, bool contended)
{
#define WRITE(Type) (*(Type *)cell = (Type) new, true)
#define SWAP(Type) __sync_bool_compare_and_swap((Type *)cell, (Type)old, (Type) new)
    return contended ? BY_SIZE(bytes, SWAP) : BY_SIZE(bytes, WRITE);
}

// True if it changed the cell.
static bool update_cell(Warp *warp, const Step *step, void *cell, Space space, Lanes lanes)
{
    const Row *values = source_row(warp, step, 1), *others = source_row(warp, step, 2);
    bool flushes = step->mode == ATOMIC_FLUSHES_IN_GLOBAL && space == SPACE_GLOBAL;
    bool contended = space == SPACE_GLOBAL && warp->worker->launch->parallel;
    u32 bytes = step->access.bytes;
    u64 olds[WARP_SIZE], old, new;
    do {
        new = old = read_cell(cell, bytes);
        EACH_LANE (lanes) {
            u64 value = row_get(values, step->wide, lane);
            olds[lane] = new;
            if (flushes)
                new = bits_of_f32(flushed(f32_of(step->combine(bits_of_f32(flushed(f32_of(new))),
                                                               bits_of_f32(flushed(f32_of(value))), 0))));
            else
                new = step->combine(new, value, row_get(others, step->wide, lane));
            new &= UINT64_MAX >> (64 - 8 * bytes);
        }
    } while (new != old && !replace_cell(cell, bytes, old, new, contended));
    if (step->result_count) {
        EACH_LANE (lanes)
            row_set(result_row(warp, step, 0), step->wide, lane, olds[lane]);
    }
    return new != old;
}

static Lanes run_at_one_address(const Warp *warp, const Step *step, Lanes lanes)
{
    u64 address = lane_address(warp, step, first_lane(lanes));
    Lanes run = 0;
    EACH_LANE (lanes) {
        if (lane_address(warp, step, lane) != address)
            break;
        run |= lane_bits[lane];
    }
    return run;
}

bool effect_atomic(Warp *warp, const Step *step)
{
    bool changed = false;
    for (Lanes left = warp->active, run; left; left &= ~run) {
        u32 lane = first_lane(left);
        Touch touch = {step->access.space, lane_address(warp, step, lane), step->access.bytes, true};
        Space space;
        void *cell = locate(warp, step, lane, touch, &space);
        if (warp->block->failed)
            return false;
        if (space == SPACE_LOCAL)
            return report_incident(warp, step, lane, (Incident){.kind = INCIDENT_LOCAL_ATOMIC});
        run = cell ? run_at_one_address(warp, step, left) : lane_bits[lane];
        changed |= update_cell(warp, step, cell ? cell : &(u64){0}, space, run);
    }
    if (!changed && step->result_count)
        warp_poll(warp);
    return true;
}

bool effect_fence(Warp *warp G_GNUC_UNUSED, const Step *step G_GNUC_UNUSED)
{
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}
