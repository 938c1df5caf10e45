// Where the lanes of one access fall. One vector loop checks that all active lanes lie, aligned, in one
// region, and finds the patterns that are plain copies.
#pragma once

#include "runtime/cpu/execute/state.h"

enum { HALF_WARP = WARP_SIZE / 2 };

// Patterns hold for each half of the warp, since blocks are so often 16 wide.
enum { IRREGULAR = 1, NOT_CONSECUTIVE = 2, NOT_UNIFORM = 4 };

typedef struct {
    uint8_t *host;
    Space space;
    u32 pattern;
    alignas(ROW_ALIGN) u32 offsets[WARP_SIZE]; // an idle lane has that of an active one
} Spread;

// Offsets have 32 bits, so a large region is cut down to the part around the address.
ALWAYS_INLINE Region within_reach(Region region, u64 address)
{
    const u64 reach = 1 << 30;
    if (G_LIKELY(region.bytes <= 2 * reach))
        return region;
    u64 skipped = MAX((address - region.start) / reach, 1) * reach - reach;
    return (Region){region.host + skipped, region.start + skipped, MIN(region.bytes - skipped, 3 * reach),
                    region.space};
}

ALWAYS_INLINE void find_offsets(const Warp *warp, const Step *step, Region region, Spread *spread)
{
    const Row *bases = source_row(warp, step, 0);
    u64 shift = step->access.offset - region.start;
    if (has_wide_addresses(step->access.space)) {
        EVERY_LANE () {
            u64 offset = bases->wide[lane] + shift;
            spread->offsets[lane] = (u32)offset | -(u32)((u32)(offset >> 32) != 0);
        }
    } else {
        EVERY_LANE ()
            spread->offsets[lane] = bases->narrow[lane] + (u32)shift;
    }
}

ALWAYS_INLINE u32 find_pattern(const u32 *offsets, u32 last, u32 bytes, u32 element)
{
    const u32 *lower = offsets, *upper = offsets + HALF_WARP;
    u32 pattern = 0;
    PLEASE_VECTORISE
    for (u32 i = 0; i < HALF_WARP; i++) {
        u32 low = lower[i] - lower[0], high = upper[i] - upper[0], run = i * element;
        u32 wrong = -(u32)(MAX(lower[i], upper[i]) > last) | ((lower[i] | upper[i]) & (bytes - 1));
        pattern |= MIN(wrong, 1) * IRREGULAR + MIN((low ^ run) | (high ^ run), 1) * NOT_CONSECUTIVE +
                   MIN(low | high, 1) * NOT_UNIFORM;
    }
    return pattern;
}

// False if it must go lane by lane.
ALWAYS_INLINE bool find_spread(Warp *warp, const Step *step, Spread *spread)
{
    Lanes active = warp->active;
    u32 element = step->access.bytes, bytes = element * step->access.count, *offsets = spread->offsets;
    u64 address = lane_address(warp, step, first_lane(active));
    Region region =
        within_reach(step->access.space == SPACE_SHARED ? shared_region(warp, 0)
                                                        : region_at(warp, step, step->access.space, address),
                     address);
    if (region.bytes < bytes || (step->access.strong && step->access.count > 1))
        return false;
    find_offsets(warp, step, region, spread);
    if (active != ALL_LANES) {
        u32 filler = offsets[first_lane(active)];
        EVERY_LANE ()
            offsets[lane] = filler ^ ((filler ^ offsets[lane]) & lane_truth(active, lane));
    }
    u32 pattern = find_pattern(offsets, region.bytes - bytes, bytes, element);
    if (region.space == SPACE_LOCAL) {
        EVERY_LANE ()
            offsets[lane] = local_offset(offsets[lane], lane);
        bool side_by_side = !(pattern & NOT_UNIFORM) && element >= sizeof(u32);
        pattern = (pattern & IRREGULAR) | NOT_UNIFORM | (side_by_side ? 0 : NOT_CONSECUTIVE);
    }
    spread->host = region.host;
    spread->space = region.space;
    spread->pattern = pattern;
    return !(pattern & IRREGULAR);
}

ALWAYS_INLINE Touch touch_of(const Warp *warp, const Step *step, u32 lane, bool writes)
{
    return (Touch){step->access.space, lane_address(warp, step, lane),
                   step->access.bytes * step->access.count, writes};
}
