#include "runtime/cpu/execute/observe.h"

enum { LAST_BLOCKS = 2, GRACE_MICROSECONDS = 250000, ORDERLY_MICROSECONDS = 400000 };

void observe_launch_begin(Launch *launch)
{
    const Probe *probe = launch->machine->device->probe;
    if (!probe)
        return;
    const Program *program = launch->program;
    u32 count = program->shared_arrays->len;
    ProbeArray *arrays = g_new(ProbeArray, count + 1);
    for (u32 i = 0; i < count; i++) {
        const SharedArray *array = &g_array_index(program->shared_arrays, SharedArray, i);
        arrays[i] = (ProbeArray){array->name, array->extent.offset, array->extent.bytes};
    }
    if (program->uses_dynamic_shared)
        arrays[count++] = (ProbeArray){NULL, program->dynamic_shared_start,
                                       launch->shared_end - program->dynamic_shared_start};
    launch->probed = (ProbeLaunch){launch->grid,
                                   launch->block,
                                   launch->block_count,
                                   launch->thread_count,
                                   launch->warp_count,
                                   arrays,
                                   count,
                                   .shared_end = launch->shared_end};
    launch->probed.is_optimised = !program->is_debug;
    ProbeMode mode = probe->launch_begin(probe->data, &launch->probed);
    launch->probe = mode == PROBE_OFF ? NULL : probe;
    if (mode == PROBE_IN_ORDER && launch->alone_until)
        launch->alone_until += ORDERLY_MICROSECONDS;
}

void observe_launch_end(Launch *launch)
{
    launch->probed.ran_out_of_time = launch->is_cut_short;
    if (launch->probe && launch->probe->launch_end)
        launch->probe->launch_end(launch->probe->data, &launch->probed);
    g_free((void *)launch->probed.shared_arrays);
}

const char *probe_symbol_at(const ProbeLaunch *probed, uint64_t address)
{
    const Launch *launch = (const Launch *)((const char *)probed - offsetof(Launch, probed));
    const Allocation *allocation = memory_nearest(&launch->machine->memory, address, 0);
    return allocation ? allocation->symbol : NULL;
}

// The last blocks are where a grid overruns its buffers.
void observe_deadline(Launch *launch)
{
    gint64 late = launch->probe->deadline ? coarse_time() - launch->probe->deadline : 0;
    if (late <= 0)
        return;
    u64 next = launch->next_block, last = launch->block_count - MIN(launch->block_count, LAST_BLOCKS);
    if (next < last && atomic_compare_exchange_strong(&launch->next_block, &next, last))
        launch->is_cut_short = true;
    if (late > GRACE_MICROSECONDS) {
        launch->is_cut_short = true;
        launch->first_failed_block = 0;
    }
}

static const Probe *probe_of(const Warp *warp)
{
    return warp->worker->launch->probe;
}

static ProbePlace place_of(const Warp *warp, const Frame *frame, const Step *step, Lanes lanes)
{
    return (ProbePlace){warp->worker->probe_state,
                        warp->block->probe_state,
                        warp->index,
                        lanes,
                        step->line ? step->line : user_line(frame, step),
                        step->in_library,
                        step};
}

void observe_instruction(Warp *warp, const Step *step, Lanes present, Lanes active)
{
    ProbePlace at = place_of(warp, warp->frame, step, active);
    probe_of(warp)->instruction(&at, present, warp->live);
}

void observe_return(Warp *warp, const Step *step)
{
    if (!probe_of(warp)->early_return)
        return;
    ProbePlace at = place_of(warp, warp->frame, step, warp->active);
    probe_of(warp)->early_return(&at);
}

static void report_overrun(Warp *warp, const Step *step, const ProbeAccess *access, u32 lane, ProbeArray near)
{
    report_incident(warp, step, lane,
                    (Incident){.kind = INCIDENT_OVERRUN,
                               .memory = access->space == PROBE_SHARED ? INCIDENT_SHARED : INCIDENT_LOCAL,
                               .writes = access->kind != PROBE_LOAD,
                               .address = access->addresses[lane],
                               .bytes = access->bytes,
                               .near_address = near.address,
                               .near_bytes = near.bytes,
                               .near_symbol = near.symbol,
                               .near_dynamic = access->space == PROBE_SHARED && !near.symbol,
                               .near_one_array = true});
}

ALWAYS_INLINE Lanes lanes_within(const ProbeAccess *access, u64 start, u64 bytes)
{
    if (bytes < access->bytes)
        return 0;
    Lanes within = 0;
    u64 last = bytes - access->bytes;
    OVER_LANES ()
        within |= access->addresses[lane] - start <= last ? lane_bits[lane] : 0;
    return within;
}

// An address in a gap has mostly run on from the array before it.
static ProbeArray shared_array_near(const ProbeLaunch *launch, u64 address)
{
    u32 i = launch->shared_array_count - 1;
    while (i && address + SHARED_GAP / 4 < launch->shared_arrays[i].address)
        i--;
    return launch->shared_arrays[i];
}

// Outside every depot, all of local memory counts as one array.
static ProbeArray local_array_near(const Frame *frame, const Step *step, u64 address)
{
    if (step->array.bytes)
        return (ProbeArray){NULL, frame->local_start + step->array.offset, step->array.bytes};
    while (address < frame->local_start)
        frame = frame->caller;
    const Function *function = frame->function;
    if (address - frame->local_start - function->depot.offset >= function->depot.bytes)
        return (ProbeArray){NULL, 0, UINT32_MAX};
    const Extent *array = &function->local_arrays[function->local_array_count - 1];
    while (array > function->local_arrays && address + sizeof(u64) < frame->local_start + array->offset)
        array--;
    return (ProbeArray){NULL, frame->local_start + array->offset, array->bytes};
}

ALWAYS_INLINE void hold_to_arrays(Warp *warp, const Step *step, ProbeAccess *access)
{
    const ProbeLaunch *launch = &warp->worker->launch->probed;
    if (access->space == PROBE_SHARED && launch->shared_array_count) {
        // Cooperative groups keep some memory of their own below the arrays.
        Lanes astray = access->at.lanes &
                       ~(step->in_library ? lanes_within(access, 0, launch->shared_arrays[0].address) : 0);
        for (u32 i = 0; astray && i < launch->shared_array_count; i++)
            astray &= ~lanes_within(access, launch->shared_arrays[i].address, launch->shared_arrays[i].bytes);
        EACH_LANE (astray)
            report_overrun(warp, step, access, lane, shared_array_near(launch, access->addresses[lane]));
        access->at.lanes &= ~astray;
    } else if (access->space == PROBE_LOCAL && step->access.space == SPACE_GENERIC && !step->in_library) {
        for (Lanes left = access->at.lanes, inside; left; left &= ~inside) {
            u32 lane = first_lane(left);
            ProbeArray array = local_array_near(warp->frame, step, access->addresses[lane]);
            inside = lanes_within(access, array.address, array.bytes);
            if (!(inside & lane_bits[lane]))
                report_overrun(warp, step, access, lane, array);
            inside |= lane_bits[lane];
        }
    }
}

static void read_values(const Warp *warp, const Step *step, ProbeAccess *access)
{
    u32 bytes = step->access.bytes;
    for (u32 i = 0; i < step->access.count; i++) {
        const Row *row = source_row(warp, step, 1 + (int)i);
        if (bytes == sizeof(u32)) {
            for (u32 lane = 0; lane < WARP_SIZE; lane++)
                memcpy(&access->values[lane][i * sizeof(u32)], &row->narrow[lane], sizeof(u32));
            continue;
        }
        EACH_LANE (access->at.lanes)
            memcpy(&access->values[lane][(size_t)i * bytes], &(u64){row_get(row, step->wide, lane)}, bytes);
    }
}

// Calls the hook for each region that the lanes reach. `addresses` are as the instruction has them.
ALWAYS_INLINE void tell_by_region(Warp *warp, const Step *step, Space named, const u64 *addresses,
                                  ProbeAccess *access, void (*hook)(const ProbeAccess *))
{
    Lanes left = 0;
    OVER_LANES ()
        left |= addresses[lane] & (access->bytes - 1) ? 0 : lane_bits[lane];
    for (left &= warp->active; left;) {
        u32 first = first_lane(left);
        Region region = region_at(warp, step, named, addresses[first]);
        u64 window = named == SPACE_GENERIC && region.space != SPACE_GLOBAL ? WINDOW_OF(region.space) : 0;
        EVERY_LANE ()
            access->addresses[lane] = addresses[lane] - window;
        access->space = PROBE_GLOBAL + (region.space - SPACE_GLOBAL);
        access->start = region.start - window;
        access->size = region.bytes;
        access->symbol = region.space == SPACE_GLOBAL && region.bytes
                             ? (*recent_allocation(warp->worker, step))->symbol
                             : NULL;
        access->memory = region.space == SPACE_LOCAL ? NULL : region.host;
        access->at.lanes = left & lanes_within(access, access->start, access->size);
        left &= ~(access->at.lanes | lane_bits[first]);
        if (probe_of(warp)->is_strict && hook == probe_of(warp)->access)
            hold_to_arrays(warp, step, access);
        if (access->at.lanes && hook)
            hook(access);
    }
}

// Most of what code built with -G touches is its own variables, with all lanes at one address.
ALWAYS_INLINE bool is_sound_and_local(const Warp *warp, const Step *step)
{
    if (step->access.space != SPACE_GENERIC)
        return step->access.space >= SPACE_LOCAL;
    const u64 *bases = source_row(warp, step, 0)->wide;
    u64 base = bases[first_lane(warp->active)], differences = 0;
    u64 address = base + step->access.offset - WINDOW_OF(SPACE_LOCAL);
    if (address >= warp->frame->local_end)
        return false;
    OVER_LANES ()
        differences |= (bases[lane] ^ base) & (u64)(s32)lane_truth(warp->active, lane);
    ProbeArray array = local_array_near(warp->frame, step, address);
    return !differences && address >= array.address &&
           address + (u64)step->access.bytes * step->access.count <= (u64)array.address + array.bytes;
}

VECTORISED(bool, observe_access, (Warp * warp, const Step *step), (warp, step))
{
    const Probe *probe = probe_of(warp);
    if (probe->is_strict && !step->access.releases && is_sound_and_local(warp, step))
        return step->effect(warp, step);
    bool copies = step->effect == effect_async_copy;
    ProbeAccess access;
    access.at = place_of(warp, warp->frame, step, warp->active);
    access.kind = step->is_atomic ? PROBE_ATOMIC : step->result_count ? PROBE_LOAD : PROBE_STORE;
    access.atomic = step->access.atomic;
    access.copy = step->access.copy;
    access.bytes = step->access.bytes * step->access.count;
    access.strong = step->access.strong || step->is_atomic;
    access.has_result = step->result_count;
    if (step->access.releases && probe->fence)
        probe->fence(&access.at, !step->access.within_block);
    if (copies) {
        Lanes active = warp->active;
        EACH_LANE (active)
            warp->active &=
                source_row(warp, step, 2)->narrow[lane] < access.bytes ? ~lane_bits[lane] : ALL_LANES;
        access.kind = PROBE_LOAD;
        tell_by_region(warp, step, SPACE_GLOBAL, source_row(warp, step, 1)->wide, &access, probe->access);
        access.kind = PROBE_STORE;
        warp->active = active;
        // What will be copied is not known yet, so no two lanes are taken to store the same.
        EACH_LANE (active)
            memset(access.values[lane], (int)lane + 1, access.bytes);
    } else if (access.kind == PROBE_STORE && probe->is_strict) {
        read_values(warp, step, &access);
    }
    u64 addresses[WARP_SIZE], offset = step->access.offset;
    const Row *bases = source_row(warp, step, 0);
    if (has_wide_addresses(step->access.space)) {
        EVERY_LANE ()
            addresses[lane] = bases->wide[lane] + offset;
    } else {
        EVERY_LANE ()
            addresses[lane] = (u32)(bases->narrow[lane] + offset);
    }
    tell_by_region(warp, step, step->access.space, addresses, &access, probe->access);
    bool went_on = step->effect(warp, step);
    if (access.strong && access.has_result && !step->access.never_acquires && probe->observed)
        tell_by_region(warp, step, step->access.space, addresses, &access, probe->observed);
    return went_on;
}

bool observe_effect(Warp *warp, const Step *step)
{
    static Effect *const variants[] = VARIANTS(observe_access);
    const Probe *probe = probe_of(warp);
    if (step->access.bytes)
        return variants[warp->worker->launch->program->vectors](warp, step);
    if (step->effect == effect_fence && probe->fence) {
        ProbePlace at = place_of(warp, warp->frame, step, warp->active);
        probe->fence(&at, !step->access.within_block);
    }
    return step->effect(warp, step);
}

// Under -G each of __shfl_sync and its kin is a function in a header, which counts as its caller's code.
static bool meets_in_library(const Frame *frame, const Step *step)
{
    for (; step->in_library && frame->caller; frame = frame->caller) {
        const char *name = frame->function->source->name;
        if (!strstr(name, "_sync") && !strstr(name, "__syncwarp"))
            break;
        step = frame->call;
    }
    return step->in_library;
}

void observe_meeting(Warp *warp, const Frame *frame, const Step *step, const Exchange *exchange)
{
    if (!probe_of(warp)->meeting)
        return;
    ProbeMeeting meeting = {place_of(warp, frame, step, exchange->lanes), warp->live,
                            exchange->members->narrow, NULL};
    meeting.at.in_library = meets_in_library(frame, step);
    uint8_t sources[WARP_SIZE];
    if (exchange->lanes != ALL_LANES &&
        step->collective == collective_shuffle[warp->worker->launch->program->vectors]) {
        // Shuffling the lanes' own numbers tells where each reads from.
        Row numbers;
        EVERY_LANE ()
            numbers.narrow[lane] = lane;
        Exchange trial = {ALL_LANES, exchange->members,
                          .values = {&numbers, exchange->values[1], exchange->values[2]}};
        step->collective(step, &trial);
        for (u32 lane = 0; lane < WARP_SIZE; lane++)
            sources[lane] = trial.results[0].narrow[lane];
        meeting.sources = sources;
    }
    probe_of(warp)->meeting(&meeting);
}

void observe_arrival(Warp *warp, const Path *path, u32 number, bool is_whole)
{
    if (probe_of(warp)->arrival)
        probe_of(warp)->arrival(&(ProbeArrival){place_of(warp, path->frame, path->at, path->lanes), number,
                                                is_whole, path->at->is_aligned});
}
