// The interpreter. A warp runs its path that is furthest behind (in the deepest call, at the earliest step),
// until that catches up with another and they merge. So lanes part at a branch and meet where the sides join.
// A path that loops for long yields to the others, which is what lets a lock pass between lanes.
#include <fenv.h>

#include "runtime/cpu/execute/observe.h"

static void compute_rounded(Warp *warp, const Step *step, Row *result)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    fesetround(modes[step->mode]);
    step->compute(step->sources, warp->banks, result);
    fesetround(FE_TONEAREST);
}

ALWAYS_INLINE void compute(Warp *warp, const Step *step, Lanes active)
{
    Row all_lanes, *result = result_row(warp, step, 0);
    bool direct = step->temporary || active == warp->live;
    if (G_UNLIKELY(step->mode))
        compute_rounded(warp, step, direct ? result : &all_lanes);
    else
        step->compute(step->sources, warp->banks, direct ? result : &all_lanes);
    if (!direct)
        row_blend(result, &all_lanes, step->wide, active);
}

// The nearest step after `step` at which other lanes could join; past the last if there is none.
ALWAYS_INLINE const Step *next_meeting(const Warp *warp, const Step *step)
{
    const GArray *steps = warp->frame->function->steps;
    const Step *meeting = (const Step *)steps->data + steps->len;
    for (int i = 0; i < warp->path_count; i++) {
        const Path *path = &warp->paths[i];
        if (path->frame == warp->frame && path->state == PATH_READY && path->at > step)
            meeting = MIN(meeting, path->at);
    }
    return meeting;
}

// The active lanes go elsewhere, or wait.
static void divert(Warp *warp, const Step *step, const Step *steps)
{
    switch (step->kind) {
    case STEP_BRANCH: {
        bool spent = steps + step->target <= step && warp->budget <= 0;
        warp_park(warp, warp->frame, steps + step->target, warp->active, spent ? PATH_YIELDED : PATH_READY);
        break;
    }
    case STEP_COLLECTIVE:
        warp_park(warp, warp->frame, step, warp->active, PATH_AT_COLLECTIVE);
        collectives_settle(warp);
        break;
    case STEP_BARRIER: warp_park(warp, warp->frame, step, warp->active, PATH_AT_BARRIER); break;
    case STEP_CALL: warp_call(warp, step); break;
    case STEP_RETURN: warp_return(warp); break;
    default: warp_exit(warp); break;
    }
}

ALWAYS_INLINE void follow_path(Warp *warp, const Step *step, Lanes lanes, const Probe *probe)
{
    const Step *steps = (const Step *)warp->frame->function->steps->data, *meeting = next_meeting(warp, step);
    while (step != meeting) {
        Lanes active = lanes;
        if (step->guard) {
            active &= true_lanes(row_at(warp->banks, step->guard)->narrow) ^ -(Lanes)step->inverted;
            if (!active && !probe) {
                step++;
                continue;
            }
        }
        if (probe && probe->instruction && step->tally.leads)
            observe_instruction(warp, step, lanes, active);
        if (probe && !active) {
            step++;
            continue;
        }
        if (step->kind == STEP_COMPUTE) {
            compute(warp, step++, active);
            continue;
        }
        warp->active = active;
        if (step->kind == STEP_EFFECT) {
            if (!(probe ? observe_effect(warp, step) : step->effect(warp, step)))
                return;
            step++;
            continue;
        }
        if (step->kind == STEP_BRANCH) {
            const Step *target = steps + step->target;
            bool may_go_on = target <= step ? --warp->budget > 0 : target <= meeting;
            if (may_go_on && active == lanes) {
                step = target;
                continue;
            }
        } else if (step->kind == STEP_COLLECTIVE && collective_try(warp, step)) {
            step++;
            continue;
        }
        if (probe && step->is_return)
            observe_return(warp, step);
        if (active != lanes)
            warp_park(warp, warp->frame, step + 1, lanes & ~active, PATH_READY);
        divert(warp, step, steps);
        return;
    }
    warp_park(warp, warp->frame, step, lanes, PATH_READY);
}

VECTORISED(void, run_path, (Warp * warp, const Step *step, Lanes lanes), (warp, step, lanes))
{
    follow_path(warp, step, lanes, NULL);
}

VECTORISED(void, run_probed_path, (Warp * warp, const Step *step, Lanes lanes), (warp, step, lanes))
{
    follow_path(warp, step, lanes, warp->worker->launch->probe);
}

static bool is_behind(const Path *path, const Path *other)
{
    if (path->frame->depth != other->frame->depth)
        return path->frame->depth > other->frame->depth;
    return path->at < other->at;
}

// -1 if none is ready.
static int furthest_behind(const Warp *warp)
{
    int found = -1;
    for (int i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_READY &&
            (found < 0 || is_behind(&warp->paths[i], &warp->paths[found])))
            found = i;
    return found;
}

static bool wake_yielded(Warp *warp)
{
    bool any = false;
    for (int i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state == PATH_YIELDED) {
            warp->paths[i].state = PATH_READY;
            any = true;
        }
    }
    return any;
}

bool warp_run(Warp *warp)
{
    static void (*const run[][VECTOR_LEVELS])(Warp *, const Step *, Lanes) = {VARIANTS(run_path),
                                                                              VARIANTS(run_probed_path)};
    bool is_probed = warp->worker->launch->probe;
    VectorLevel vectors = warp->worker->launch->program->vectors;
    do {
        for (int index; !warp->block->failed && (index = furthest_behind(warp)) >= 0;) {
            Path path = warp_take_path(warp, index);
            warp_enter(warp, path.frame);
            run[is_probed][vectors](warp, path.at, path.lanes);
        }
    } while (!warp->block->failed && collectives_settle(warp));
    if (wake_yielded(warp)) {
        warp->budget = TURN_BUDGET;
        return true;
    }
    if (!warp->block->failed)
        block_warp_stopped(warp->block, warp);
    return false;
}
