// Loads and stores: all lanes at once where their spread allows, else lane by lane, which also reports what
// is wrong.
#include "runtime/cpu/execute/spread.h"

ALWAYS_INLINE uint8_t *element_base(const Spread *spread, u32 offset)
{
    return spread->host + (spread->space == SPACE_LOCAL ? local_offset(offset, 0) : offset);
}

// NOLINTBEGIN(bugprone-macro-parentheses): they take types
#define DEFINE_TRANSFERS(Lane, Stored)                                                                 \
    ALWAYS_INLINE void gather_##Stored(Lane *restrict row, const uint8_t *base, const Spread *spread)  \
    {                                                                                                  \
        if ((spread->pattern & NOT_CONSECUTIVE) && (spread->pattern & NOT_UNIFORM)) {                  \
            EVERY_LANE ()                                                                              \
                row[lane] = *(const Stored *)(base + spread->offsets[lane]);                           \
            return;                                                                                    \
        }                                                                                              \
        for (int half = 0; half < WARP_SIZE; half += HALF_WARP) {                                      \
            const Stored *first = (const Stored *)(base + spread->offsets[half]), same = *first;       \
            if (spread->pattern & NOT_UNIFORM) {                                                       \
                PRAGMA(omp simd) for (int i = 0; i < HALF_WARP; i++) row[half + i] = first[i];         \
            } else {                                                                                   \
                PRAGMA(omp simd) for (int i = 0; i < HALF_WARP; i++) row[half + i] = same;             \
            }                                                                                          \
        }                                                                                              \
    }                                                                                                  \
    ALWAYS_INLINE void scatter_##Stored(const Lane *restrict row, uint8_t *base, const Spread *spread, \
                                        Lanes active)                                                  \
    {                                                                                                  \
        if (active != ALL_LANES || (spread->pattern & NOT_CONSECUTIVE)) {                              \
            EACH_LANE (active)                                                                         \
                *(Stored *)(base + spread->offsets[lane]) = row[lane];                                 \
            return;                                                                                    \
        }                                                                                              \
        for (int half = 0; half < WARP_SIZE; half += HALF_WARP) {                                      \
            Stored *first = (Stored *)(base + spread->offsets[half]);                                  \
            PRAGMA(omp simd) for (int i = 0; i < HALF_WARP; i++) first[i] = row[half + i];             \
        }                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_TRANSFERS(u32, uint8_t)
DEFINE_TRANSFERS(u32, uint16_t)
DEFINE_TRANSFERS(u32, u32)
DEFINE_TRANSFERS(u64, u64)

ALWAYS_INLINE void gather(Row *row, const uint8_t *base, const Spread *spread, u32 bytes)
{
    if (bytes == sizeof(u32)) {
        gather_u32(row->narrow, base, spread);
    } else if (bytes == sizeof(u64) && spread->space != SPACE_LOCAL) {
        gather_u64(row->wide, base, spread);
    } else if (bytes == sizeof(u64)) {
        Row low, high;
        gather_u32(low.narrow, base, spread);
        gather_u32(high.narrow, base + ROW_BYTES, spread);
        EVERY_LANE ()
            row->wide[lane] = (u64)high.narrow[lane] << 32 | low.narrow[lane];
    } else if (bytes == 1) {
        gather_uint8_t(row->narrow, base, spread);
    } else {
        gather_uint16_t(row->narrow, base, spread);
    }
}

ALWAYS_INLINE void scatter(const Row *row, uint8_t *base, const Spread *spread, u32 bytes, Lanes active)
{
    if (bytes == sizeof(u32)) {
        scatter_u32(row->narrow, base, spread, active);
    } else if (bytes == sizeof(u64) && spread->space != SPACE_LOCAL) {
        scatter_u64(row->wide, base, spread, active);
    } else if (bytes == sizeof(u64)) {
        Row low, high;
        EVERY_LANE () {
            low.narrow[lane] = row->wide[lane];
            high.narrow[lane] = row->wide[lane] >> 32;
        }
        scatter_u32(low.narrow, base, spread, active);
        scatter_u32(high.narrow, base + ROW_BYTES, spread, active);
    } else if (bytes == 1) {
        scatter_uint8_t(row->narrow, base, spread, active);
    } else {
        scatter_uint16_t(row->narrow, base, spread, active);
    }
}

ALWAYS_INLINE u32 sign_extended(u32 value, const Access *access)
{
    u32 sign = access->is_signed ? 1U << (access->bytes * 8 - 1) : 0;
    return (value ^ sign) - sign;
}

static bool load_each_lane(Warp *warp, const Step *step)
{
    const Access *access = &step->access;
    EACH_LANE (warp->active) {
        uint8_t bytes[MAX_ACCESS_BYTES];
        if (!lane_access(warp, step, lane, touch_of(warp, step, lane, false), bytes))
            return false;
        for (int i = 0; i < access->count; i++) {
            u64 value = 0;
            memcpy(&value, bytes + i * access->bytes, access->bytes);
            row_set(result_row(warp, step, i), step->wide, lane,
                    step->wide ? value : sign_extended(value, access));
        }
    }
    return true;
}

static bool store_each_lane(Warp *warp, const Step *step)
{
    const Access *access = &step->access;
    EACH_LANE (warp->active) {
        uint8_t bytes[MAX_ACCESS_BYTES];
        for (int i = 0; i < access->count; i++) {
            u64 value = row_get(source_row(warp, step, 1 + i), step->wide, lane);
            memcpy(bytes + i * access->bytes, &value, access->bytes);
        }
        if (!lane_access(warp, step, lane, touch_of(warp, step, lane, true), bytes))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool load_all_lanes(Warp *warp, const Step *step)
{
    const Access *access = &step->access;
    Spread spread;
    if (!find_spread(warp, step, &spread))
        return load_each_lane(warp, step);
    bool direct = step->temporary || warp->active == warp->live;
    for (int i = 0; i < access->count; i++) {
        Row all_lanes, *result = result_row(warp, step, i), *row = direct ? result : &all_lanes;
        gather(row, element_base(&spread, i * access->bytes), &spread, access->bytes);
        if (access->is_signed && access->bytes < sizeof(u32)) {
            EVERY_LANE ()
                row->narrow[lane] = sign_extended(row->narrow[lane], access);
        }
        if (!direct)
            row_blend(result, row, step->wide, warp->active);
    }
    return true;
}

VECTORISED(bool, load, (Warp * warp, const Step *step), (warp, step))
{
    if (step->access.strong)
        warp_watch(warp, step->access.space, lane_address(warp, step, first_lane(warp->active)));
    bool loaded = load_all_lanes(warp, step);
    if (step->access.strong)
        atomic_thread_fence(memory_order_acquire);
    return loaded;
}
Effect *const effect_load[VECTOR_LEVELS] = VARIANTS(load);

VECTORISED(bool, store, (Warp * warp, const Step *step), (warp, step))
{
    const Access *access = &step->access;
    if (access->strong) {
        complete_atomics(warp->worker);
        atomic_thread_fence(memory_order_release);
    }
    Spread spread;
    if (!find_spread(warp, step, &spread))
        return store_each_lane(warp, step);
    for (int i = 0; i < access->count; i++)
        scatter(source_row(warp, step, 1 + i), element_base(&spread, i * access->bytes), &spread,
                access->bytes, warp->active);
    return true;
}
Effect *const effect_store[VECTOR_LEVELS] = VARIANTS(store);

// What is not read is filled with zeros.
bool effect_async_copy(Warp *warp, const Step *step)
{
    EACH_LANE (warp->active) {
        uint8_t bytes[MAX_ACCESS_BYTES] = {};
        Touch to = touch_of(warp, step, lane, true);
        u32 wanted = MIN(source_row(warp, step, 2)->narrow[lane], to.bytes);
        Touch from = {SPACE_GLOBAL, source_row(warp, step, 1)->wide[lane], wanted == to.bytes ? wanted : 1,
                      false};
        for (u32 done = 0; done < wanted; done += from.bytes, from.address += from.bytes)
            lane_access(warp, step, lane, from, bytes + done);
        if (!lane_access(warp, step, lane, to, bytes))
            return false;
    }
    return true;
}
