// Whether barriers and warp operations are reached by the threads that they count on. Where threads wait for
// ever, the executor itself reports it.
#include "runtime/check/state.h"

static uint32_t lanes_of_warp(const ThreadState *thread, uint32_t warp)
{
    return UINT32_MAX >>
           (WARP_SIZE - MIN(thread->checker->launch->thread_count - warp * WARP_SIZE, WARP_SIZE));
}

void check_early_return(const ProbePlace *at)
{
    WarpState *warp = &((BlockState *)at->block)->warps[at->warp];
    warp->returned |= at->lanes;
    warp->return_line = at->line;
}

void check_arrival(const ProbeArrival *arrival)
{
    BlockState *block = arrival->at.block;
    const ProbeArrival *first = &block->first_arrival;
    if (!arrival->is_whole) {
        order_counted_arrival(arrival);
        return;
    }
    block->warps[arrival->at.warp].arrived |= arrival->at.lanes;
    if (!first->at.step)
        block->first_arrival = *arrival;
    else if (first->at.step != arrival->at.step && (first->is_aligned || arrival->is_aligned))
        note_problem(arrival->at.thread,
                     (Problem){PROBLEM_BARRIERS_DIFFER, party_at(&first->at, __builtin_ctz(first->at.lanes)),
                               .other = party_at(&arrival->at, __builtin_ctz(arrival->at.lanes))});
}

static void note_absent(ThreadState *thread, const BlockState *block, bool have_returned)
{
    Problem problem = {have_returned ? PROBLEM_BARRIER_LEFT : PROBLEM_BARRIER_SKIPPED,
                       .one = party_at(&block->first_arrival.at, 0)};
    for (uint32_t i = thread->checker->launch->warp_count; i-- > 0;) {
        const WarpState *warp = &block->warps[i];
        uint32_t absent =
            lanes_of_warp(thread, i) & ~warp->arrived & (have_returned ? warp->returned : ~warp->returned);
        if (!absent)
            continue;
        problem.lanes += __builtin_popcount(absent);
        problem.one.thread = i * WARP_SIZE + __builtin_ctz(absent);
        problem.other.site.line = have_returned ? warp->return_line : 0;
    }
    if (problem.lanes)
        note_problem(thread, problem);
}

void check_barrier(void *state, void *block_state, uint32_t number, uint32_t warps)
{
    ThreadState *thread = state;
    BlockState *block = block_state;
    const ProbeLaunch *launch = thread->checker->launch;
    if (!block->first_arrival.at.step || block->first_arrival.number != number) {
        order_counted_barrier(block, number, warps);
        return;
    }
    if (!launch->is_optimised) {
        note_absent(thread, block, false);
        note_absent(thread, block, true);
    }
    for (uint32_t i = 0; i < launch->warp_count; i++)
        block->warps[i].arrived = 0;
    block->first_arrival.at.step = NULL;
    order_whole_barrier(block, launch->warp_count);
}

// Returns whether there is a problem with the lane.
static bool find_disagreement(const ProbeMeeting *meeting, uint32_t lane, Problem *problem)
{
    const WarpState *warp = &((const BlockState *)meeting->at.block)->warps[meeting->at.warp];
    uint32_t lanes = meeting->at.lanes, mask = meeting->masks[lane];
    uint32_t absent = mask & lanes_of_warp(meeting->at.thread, meeting->at.warp) & ~lanes;
    *problem = (Problem){PROBLEM_NOT_IN_MASK, party_at(&meeting->at, lane), .lanes = mask};
    if (!(mask >> lane & 1))
        return true;
    EACH_BIT (other, mask & lanes) {
        problem->kind = PROBLEM_MASKS_DIFFER;
        problem->other = party_at(&meeting->at, other);
        problem->other_lanes = meeting->masks[other];
        if (problem->other_lanes != mask && problem->other_lanes >> other & 1)
            return true;
    }
    // Libraries name whole warps, and ignore what absent lanes give.
    if (meeting->at.in_library)
        return false;
    if (meeting->sources && absent >> meeting->sources[lane] & 1) {
        problem->kind = PROBLEM_SOURCE_ABSENT;
        problem->other = party_at(&meeting->at, meeting->sources[lane]);
        return true;
    }
    problem->kind = PROBLEM_LANES_ABSENT;
    problem->other_lanes = lanes & mask;
    return absent & ~warp->returned;
}

void check_meeting(const ProbeMeeting *meeting)
{
    uint32_t lanes = meeting->at.lanes, differences = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        differences |= (meeting->masks[lane] ^ lanes) & -(lanes >> lane & 1);
    Problem problem, worst = {.kind = PROBLEM_RACE};
    EACH_BIT (lane, differences ? lanes : 0)
        if (find_disagreement(meeting, lane, &problem) &&
            (worst.kind == PROBLEM_RACE || problem.kind < worst.kind))
            worst = problem;
    if (worst.kind != PROBLEM_RACE)
        note_problem(meeting->at.thread, worst);
    order_meeting(meeting);
}
