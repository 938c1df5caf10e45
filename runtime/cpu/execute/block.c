// A block: its warps in turn, and its barriers. As on the hardware, a warp arrives at a barrier once all its
// live lanes have, and a warp that has exited is not waited for.
#include "runtime/cpu/execute/observe.h"

static const Launch *launch_of(const Block *block)
{
    return block->warps[0].worker->launch;
}

Block *block_new(Worker *worker)
{
    const Launch *launch = worker->launch;
    Block *block = g_aligned_alloc0(1, sizeof(Block) + launch->warp_count * sizeof(Warp), ROW_ALIGN);
    u32 start = launch->program->shared_start, bytes = launch->shared_end - start;
    block->shared = (Region){g_aligned_alloc0(1, bytes + 1, ROW_ALIGN), start, bytes, SPACE_SHARED};
    for (u32 i = 0; i < launch->warp_count; i++) {
        Warp *warp = &block->warps[i];
        warp->block = block;
        warp->worker = worker;
        warp->index = i;
        warp->banks[BANK_CONSTANT] = launch->program->constants;
        warp->banks[BANK_THREAD] = launch->thread_rows + i * 3 * ROW_BYTES;
        warp->banks[BANK_BLOCK] = (uint8_t *)block->position;
        warp->banks[BANK_LAUNCH] = launch->launch_rows;
    }
    return block;
}

void block_free(Block *block)
{
    for (u32 i = 0; i < launch_of(block)->warp_count; i++)
        g_aligned_free(block->warps[i].local);
    g_aligned_free(block->shared.host);
    g_aligned_free(block);
}

void block_start(Block *block, u64 index)
{
    const Launch *launch = launch_of(block);
    Dim3 position = position_in(index, launch->grid);
    row_fill((Row *)block->position[0], false, position.x);
    row_fill((Row *)block->position[1], false, position.y);
    row_fill((Row *)block->position[2], false, position.z);
    block->index = index;
    block->failed = false;
    block->live = block->runnable = ALL_LANES >> (WARP_SIZE - launch->warp_count);
    memset(block->barriers, 0, sizeof block->barriers);
    for (u32 i = 0; i < launch->warp_count && !block->failed; i++)
        warp_start(&block->warps[i],
                   ALL_LANES >> (WARP_SIZE - MIN(launch->thread_count - i * WARP_SIZE, WARP_SIZE)));
}

static u32 barrier_source(Warp *warp, const Path *path, int index)
{
    warp_enter(warp, path->frame);
    return source_row(warp, path->at, index)->narrow[first_lane(path->lanes)];
}

static u32 verdict(const Barrier *barrier, BarrierMode mode)
{
    if (mode == BARRIER_COUNT)
        return barrier->true_votes;
    return -(u32)(mode == BARRIER_AND ? barrier->true_votes == barrier->votes : barrier->true_votes != 0);
}

static void let_through(Warp *warp, const Barrier *barrier)
{
    for (int i = 0; i < warp->path_count; i++) {
        Path *path = &warp->paths[i];
        if (path->at->result_count) {
            warp_enter(warp, path->frame);
            EACH_LANE (path->lanes)
                result_row(warp, path->at, 0)->narrow[lane] = verdict(barrier, path->at->mode);
        }
        path->at++;
        path->state = PATH_READY;
    }
    warp->block->runnable |= 1U << warp->index;
}

static void open_if_complete(Block *block, Barrier *barrier)
{
    bool all_there = barrier->arrivals && !(block->live & ~barrier->arrived);
    if (!all_there && !(barrier->expected && barrier->arrivals * WARP_SIZE >= barrier->expected))
        return;
    const Probe *probe = launch_of(block)->probe;
    if (probe && probe->barrier)
        probe->barrier(block->warps[0].worker->probe_state, block->probe_state, barrier - block->barriers,
                       barrier->waiting);
    EACH_LANE (barrier->waiting)
        let_through(&block->warps[lane], barrier);
    *barrier = (Barrier){};
}

static void arrive(Block *block, Warp *warp)
{
    u32 number = barrier_source(warp, &warp->paths[0], 0);
    for (int i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state != PATH_AT_BARRIER || barrier_source(warp, &warp->paths[i], 0) != number)
            return;
    Barrier *barrier = &block->barriers[number % BARRIER_COUNT_PER_BLOCK];
    for (int i = 0; i < warp->path_count; i++) {
        const Path *path = &warp->paths[i];
        barrier->expected = barrier_source(warp, path, 1);
        if (warp->worker->launch->probe)
            observe_arrival(warp, path, barrier - block->barriers, !barrier->expected);
        if (!path->at->result_count)
            continue;
        barrier->votes += __builtin_popcount(path->lanes);
        barrier->true_votes +=
            __builtin_popcount(path->lanes & true_lanes(source_row(warp, path->at, 2)->narrow));
    }
    barrier->arrivals++;
    barrier->arrived |= 1U << warp->index;
    if (warp->paths[0].at->mode == BARRIER_ARRIVE)
        let_through(warp, barrier);
    else
        barrier->waiting |= 1U << warp->index;
    open_if_complete(block, barrier);
}

void block_warp_stopped(Block *block, Warp *warp)
{
    block->runnable &= ~(1U << warp->index);
    if (warp->path_count && warp->paths[0].state == PATH_AT_BARRIER) {
        arrive(block, warp);
    } else if (!warp->live) {
        block->live &= ~(1U << warp->index);
        for (int i = 0; block->live & ~block->runnable && i < BARRIER_COUNT_PER_BLOCK; i++)
            open_if_complete(block, &block->barriers[i]);
    }
}

// Blames a warp operation if one is waiting, as that is the likelier mistake.
static void report_deadlock(Block *block)
{
    Warp *stuck = &block->warps[first_lane(block->live)];
    const Path *blamed = &stuck->paths[0];
    int other_line = 0;
    for (int pass = 0; pass < 2; pass++) {
        EACH_LANE (block->live) {
            Warp *warp = &block->warps[lane];
            for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
                if (pass == 0 && path->state < blamed->state) {
                    stuck = warp;
                    blamed = path;
                } else if (pass == 1 && path->at != blamed->at) {
                    other_line = user_line(path->frame, path->at);
                }
            }
        }
    }
    warp_enter(stuck, blamed->frame);
    const char *what = blamed->state == PATH_AT_BARRIER ? "barrier" : "warp operation";
    report_incident(stuck, blamed->at, first_lane(blamed->lanes),
                    (Incident){.kind = INCIDENT_DEADLOCK, .detail = what, .other_line = other_line});
}

BlockStatus block_run(Block *block)
{
    BlockStatus status = BLOCK_FINISHED;
    while (block->live && !block->failed && status == BLOCK_FINISHED) {
        if (!block->runnable)
            report_deadlock(block);
        EACH_LANE (block->runnable) {
            Warp *warp = &block->warps[lane];
            if (warp->worker->launch->alone_until)
                seek_help(warp->worker->launch);
            if (!warp_run(warp))
                continue;
            status = MAX(status, warp->polled ? BLOCK_POLLING : BLOCK_BUSY);
            warp->polled = false;
        }
    }
    return block->failed ? BLOCK_FINISHED : status;
}
