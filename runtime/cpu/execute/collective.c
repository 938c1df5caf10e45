// Shuffles, votes, matches and reductions. Members usually arrive together. If not, they wait for each other,
// and may meet from different places in the code, as they may from Volta on.
#include "runtime/cpu/execute/observe.h"

void collective_meet(const Step *, Exchange *) {}

// Reading from a lane that takes no part is undefined, and gives zero.
ALWAYS_INLINE void shuffle_by(u32 mode, Exchange *exchange)
{
    const u32 *values = exchange->values[0]->narrow, *by = exchange->values[1]->narrow;
    const u32 *bounds = exchange->values[2]->narrow;
    Lanes lanes = exchange->lanes;
    Row from, offered;
    EVERY_LANE () {
        s32 self = (s32)lane, b = (s32)by[lane] & 31, segment = (s32)bounds[lane] >> 8 & 31;
        s32 limit = (self & segment) | ((s32)bounds[lane] & 31 & ~segment);
        s32 nearby = mode == SHUFFLE_UP ? self - b : self + b;
        s32 anywhere = mode == SHUFFLE_BUTTERFLY ? self ^ b : (self & segment) | (b & ~segment);
        s32 other = mode <= SHUFFLE_DOWN ? nearby : anywhere;
        bool inside = (mode == SHUFFLE_UP ? other - limit : limit - other) >= 0;
        from.narrow[lane] = inside ? other : self;
        exchange->results[1].narrow[lane] = -(u32)inside;
        offered.narrow[lane] = values[lane] & lane_truth(lanes, lane);
    }
    EVERY_LANE ()
        exchange->results[0].narrow[lane] = offered.narrow[from.narrow[lane]];
}

VECTORISED(void, shuffle, (const Step *step, Exchange *exchange), (step, exchange))
{
    switch (step->mode) {
    case SHUFFLE_UP: shuffle_by(SHUFFLE_UP, exchange); break;
    case SHUFFLE_DOWN: shuffle_by(SHUFFLE_DOWN, exchange); break;
    case SHUFFLE_BUTTERFLY: shuffle_by(SHUFFLE_BUTTERFLY, exchange); break;
    default: shuffle_by(SHUFFLE_INDEX, exchange); break;
    }
}
Collective *const collective_shuffle[VECTOR_LEVELS] = VARIANTS(shuffle);

VECTORISED(void, vote, (const Step *step, Exchange *exchange), (step, exchange))
{
    Lanes ayes = true_lanes(exchange->values[0]->narrow), lanes = exchange->lanes;
    const Lanes *members = exchange->members->narrow;
    u32 mode = step->mode;
    EVERY_LANE () {
        Lanes voters = members[lane] & lanes, ballot = ayes & voters;
        u32 all = -(u32)(ballot == voters), any = -(u32)(ballot != 0);
        u32 verdict = mode == VOTE_ALL ? all : (mode == VOTE_ANY ? any : all | ~any);
        exchange->results[0].narrow[lane] = mode == VOTE_BALLOT ? ballot : verdict;
    }
}
Collective *const collective_vote[VECTOR_LEVELS] = VARIANTS(vote);

static Lanes lanes_holding(const Row *row, bool wide, u64 value, Lanes among)
{
    Lanes found = 0;
    EACH_LANE (among)
        found |= row_get(row, wide, lane) == value ? lane_bits[lane] : 0;
    return found;
}

void collective_match(const Step *step, Exchange *exchange)
{
    const Row *values = exchange->values[0];
    for (Lanes left = exchange->lanes, same; left; left &= ~same) {
        same = lanes_holding(values, step->wide, row_get(values, step->wide, first_lane(left)), left);
        EACH_LANE (same) {
            Lanes members = exchange->members->narrow[lane] & exchange->lanes;
            bool all = !(members & ~same);
            exchange->results[0].narrow[lane] = step->mode == VOTE_ANY || all ? members & same : 0;
            exchange->results[1].narrow[lane] = -(u32)all;
        }
    }
}

void collective_reduce(const Step *step, Exchange *exchange)
{
    const u32 *values = exchange->values[0]->narrow;
    for (Lanes left = exchange->lanes, group; left; left &= ~group) {
        u32 first = first_lane(left), total = values[first];
        group = (exchange->members->narrow[first] & left) | lane_bits[first];
        EACH_LANE (group & ~lane_bits[first])
            total = step->combine(total, values[lane], 0);
        EACH_LANE (group)
            exchange->results[0].narrow[lane] = total;
    }
}

ALWAYS_INLINE void hand_out(Warp *warp, const Step *step, const Exchange *exchange, Lanes lanes)
{
    for (int i = 0; i < step->result_count; i++)
        row_blend(result_row(warp, step, i), &exchange->results[i], false, lanes);
}

VECTORISED(bool, try_together, (Warp * warp, const Step *step), (warp, step))
{
    Exchange exchange;
    Lanes active = exchange.lanes = warp->active, wanted = 0;
    exchange.members = source_row(warp, step, 0);
    if (active != warp->live) {
        OVER_LANES ()
            wanted |= exchange.members->narrow[lane] & lane_truth(active, lane);
        if (wanted & warp->live & ~active)
            return false;
    }
    for (int i = 1; i < step->source_count; i++)
        exchange.values[i - 1] = source_row(warp, step, i);
    if (G_UNLIKELY(warp->worker->launch->probe))
        observe_meeting(warp, warp->frame, step, &exchange);
    step->collective(step, &exchange);
    hand_out(warp, step, &exchange, active);
    return true;
}

bool collective_try(Warp *warp, const Step *step)
{
    static bool (*const variants[])(Warp *, const Step *) = VARIANTS(try_together);
    return variants[warp->worker->launch->program->vectors](warp, step);
}

static bool waits_at_same_kind(const Path *path, const Step *step)
{
    return path->state == PATH_AT_COLLECTIVE && path->at->collective == step->collective &&
           path->at->mode == step->mode && path->at->wide == step->wide && path->at->combine == step->combine;
}

// Collects the sources of all that wait at such a step. Gives the lanes whose members are all there.
static Lanes gather_waiting(Warp *warp, const Step *step, Row sources[4])
{
    Lanes waiting = 0, complete = 0;
    for (int i = 0; i < warp->path_count; i++) {
        const Path *path = &warp->paths[i];
        if (!waits_at_same_kind(path, step))
            continue;
        warp_enter(warp, path->frame);
        for (int k = 0; k < step->source_count; k++)
            row_blend(&sources[k], source_row(warp, path->at, k), k && step->wide, path->lanes);
        waiting |= path->lanes;
    }
    for (Lanes left = waiting, agreed; left; left &= ~agreed) {
        Lanes members = sources[0].narrow[first_lane(left)];
        agreed = lanes_holding(&sources[0], false, members, left);
        complete |= members & warp->live & ~agreed ? 0 : agreed;
    }
    return complete;
}

static bool settle_kind(Warp *warp, const Frame *frame, const Step *step)
{
    Row sources[4] = {};
    Exchange exchange = {.members = &sources[0], .values = {&sources[1], &sources[2], &sources[3]}};
    exchange.lanes = gather_waiting(warp, step, sources);
    if (!exchange.lanes)
        return false;
    if (warp->worker->launch->probe)
        observe_meeting(warp, frame, step, &exchange);
    step->collective(step, &exchange);
    for (int i = warp->path_count; i-- > 0;) {
        if (!waits_at_same_kind(&warp->paths[i], step) || !(warp->paths[i].lanes & exchange.lanes))
            continue;
        Path path = warp_take_path(warp, i);
        warp_enter(warp, path.frame);
        hand_out(warp, path.at, &exchange, path.lanes & exchange.lanes);
        warp_park(warp, path.frame, path.at + 1, path.lanes & exchange.lanes, PATH_READY);
        if (path.lanes & ~exchange.lanes)
            warp_park(warp, path.frame, path.at, path.lanes & ~exchange.lanes, PATH_AT_COLLECTIVE);
    }
    return true;
}

bool collectives_settle(Warp *warp)
{
    for (int i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_AT_COLLECTIVE &&
            settle_kind(warp, warp->paths[i].frame, warp->paths[i].at))
            return true;
    return false;
}
