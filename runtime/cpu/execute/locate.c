// From a kernel's address to the host's, with every check. No access reaches the host by another way.
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/cpu/execute/state.h"

// The hardware hands shared memory out in pieces of this size, and guards only the end of the last.
enum { SHARED_GRANULE = 128, NAMED_REACH = 1 << 30 };

static Region global_region(Worker *worker, const Step *step, u64 address)
{
    const Allocation **recent = recent_allocation(worker, step);
    if (!*recent || !allocation_holds(*recent, address, 1)) {
        const Allocation *found = memory_nearest(&worker->launch->machine->memory, address, 0);
        if (!found || found->freed)
            return (Region){.space = SPACE_GLOBAL};
        *recent = found;
    }
    u64 mark = UINT64_C(1) << ((uintptr_t)*recent * UINT64_C(0x9e3779b97f4a7c15) >> 58);
    if (may_be_deferred(worker, step))
        worker->deferred_in |= mark;
    else if (worker->deferred_in & mark)
        complete_atomics(worker);
    return (Region){(*recent)->host, (*recent)->address, (*recent)->bytes, SPACE_GLOBAL};
}

Region region_at(Warp *warp, const Step *step, Space named, u64 address)
{
    const Launch *launch = warp->worker->launch;
    Space space = space_of(named, address);
    u64 window = named == SPACE_GENERIC ? WINDOW_OF(space) : 0;
    switch (space) {
    case SPACE_SHARED: return shared_region(warp, window);
    case SPACE_LOCAL: return (Region){warp->local, window, warp->frame->local_end, space};
    case SPACE_PARAM: return (Region){launch->parameters, window, launch->program->parameter_bytes, space};
    default: return global_region(warp->worker, step, address);
    }
}

static bool is_mapped_on_host(u64 address)
{
    unsigned char resident;
    return mincore((void *)(address - address % getpagesize()), 1, &resident) == 0;
}

static void describe_global(const Launch *launch, Incident *incident)
{
    const Memory *memory = &launch->machine->memory;
    const Allocation *near = memory_nearest(memory, incident->address, OVERRUN_REACH);
    if (near)
        incident->kind = near->freed ? INCIDENT_FREED : INCIDENT_OVERRUN;
    else
        incident->on_host = is_mapped_on_host(incident->address);
    if (!near && !incident->on_host)
        near = memory_nearest(memory, incident->address, NAMED_REACH);
    if (!near)
        return;
    incident->near_address = near->address;
    incident->near_bytes = near->bytes;
    incident->near_symbol = near->symbol;
}

static void describe_shared(const Launch *launch, Incident *incident)
{
    const Program *program = launch->program;
    const GArray *arrays = program->shared_arrays;
    if (incident->address < round_up(launch->shared_end, SHARED_GRANULE))
        incident->kind = INCIDENT_OVERRUN;
    bool before = (s32)incident->address < (s32)program->shared_start;
    bool has_dynamic = program->uses_dynamic_shared;
    incident->near_dynamic = !arrays->len || (has_dynamic && !before);
    incident->near_address = program->dynamic_shared_start;
    incident->near_bytes = launch->shared_end - program->dynamic_shared_start;
    if (incident->near_dynamic)
        return;
    const SharedArray *array = &g_array_index(arrays, SharedArray, before ? 0 : arrays->len - 1);
    incident->near_address = array->extent.offset;
    incident->near_bytes = array->extent.bytes;
    incident->near_symbol = array->name;
}

static void report_access(Warp *warp, const Step *step, u32 lane, Touch touch, Region region)
{
    const Launch *launch = warp->worker->launch;
    Incident incident = {.kind = INCIDENT_WILD, .writes = touch.writes, .bytes = touch.bytes};
    incident.memory = INCIDENT_GLOBAL + (region.space - SPACE_GLOBAL);
    incident.address = region.space == SPACE_GLOBAL ? touch.address : (u32)touch.address;
    if (region.space == SPACE_GLOBAL)
        describe_global(launch, &incident);
    else if (region.space == SPACE_SHARED)
        describe_shared(launch, &incident);
    else
        incident.near_bytes = region.bytes;
    if (touch.address & (touch.bytes - 1))
        incident.kind = INCIDENT_MISALIGNED;
    report_incident(warp, step, lane, incident);
}

uint8_t *locate(Warp *warp, const Step *step, u32 lane, Touch touch, Space *space)
{
    Region region = region_at(warp, step, touch.space, touch.address);
    u64 offset = touch.address - region.start;
    *space = region.space;
    if (offset >= region.bytes || touch.bytes > region.bytes - offset || touch.address & (touch.bytes - 1)) {
        report_access(warp, step, lane, touch, region);
        return NULL;
    }
    return region.host + (region.space == SPACE_LOCAL ? local_offset(offset, lane) : offset);
}

// Programs count on a flag and its value, up to 16 bytes together, changing at once.
static void copy_whole(void *to, const void *from, u32 bytes)
{
    switch (bytes) {
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case 16: memcpy(to, from, 16); break;
    default: memcpy(to, from, bytes); break;
    }
}

bool lane_access(Warp *warp, const Step *step, u32 lane, Touch touch, void *value)
{
    Space space;
    uint8_t *host = locate(warp, step, lane, touch, &space), *bytes = value;
    if (!host && !touch.writes)
        memset(value, 0, touch.bytes);
    u32 piece = space == SPACE_LOCAL ? MIN(touch.bytes, sizeof(u32)) : touch.bytes;
    for (u32 done = 0; host && done < touch.bytes; done += piece) {
        uint8_t *place = host + (size_t)done * WARP_SIZE;
        copy_whole(touch.writes ? place : bytes + done, touch.writes ? bytes + done : place, piece);
    }
    return !warp->block->failed;
}
