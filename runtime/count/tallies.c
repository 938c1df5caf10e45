#include "runtime/count/tallies.h"

#include "runtime/cpu/program.h"

// An instruction mostly meets one pattern of addresses again and again, only moved along.
typedef struct {
    TrafficKind kind;
    uint32_t lanes, phase;
    uint64_t offsets[WARP_SIZE];
    Traffic cost;
} Pattern;

// One instruction, since it last ran for another line: a library's function counts for its caller.
typedef struct {
    const Step *step;
    LineCounts *line;
    int line_number;
    int64_t executions, lanes;
    Pattern *pattern;
} Slot;

struct Tallies {
    void *owner;
    GArray *slots;      // by instruction
    GPtrArray *lines;   // of LineCounts or NULL, by line
    uint32_t requested; // a bit for each TrafficKind that the instruction in hand has made a request of
};

static void slot_clear(void *slot)
{
    g_free(((Slot *)slot)->pattern);
}

void *tallies_new(void *owner)
{
    Tallies *tallies = g_new0(Tallies, 1);
    tallies->owner = owner;
    tallies->slots = g_array_new(FALSE, TRUE, sizeof(Slot));
    g_array_set_clear_func(tallies->slots, slot_clear);
    tallies->lines = g_ptr_array_new_with_free_func(line_counts_type.free);
    return tallies;
}

void *tallies_owner(const Tallies *tallies)
{
    return tallies->owner;
}

static LineCounts *counts_on(GPtrArray *lines, int line)
{
    if ((guint)line >= lines->len)
        g_ptr_array_set_size(lines, line + 1);
    if (!lines->pdata[line]) {
        lines->pdata[line] = line_counts_new();
        ((LineCounts *)lines->pdata[line])->line = line;
    }
    return lines->pdata[line];
}

static bool is_conditional_branch(const Step *step)
{
    return step->guard && (step->kind == STEP_BRANCH || step->kind >= STEP_RETURN);
}

static void empty_slot(Slot *slot)
{
    if (!slot->line)
        return;
    Counts *counts = &slot->line->counts;
    counts->instructions += slot->executions;
    counts->thread_instructions += slot->lanes;
    counts->flops += slot->lanes * slot->step->tally.flops;
    counts->branches += is_conditional_branch(slot->step) ? slot->executions : 0;
    slot->executions = slot->lanes = 0;
}

static __attribute__((noinline)) void follow(Followed *followed, const ProbePlace *at, uint32_t present,
                                             uint32_t live)
{
    const Step *step = at->step;
    Act act = is_conditional_branch(step)                                  ? ACT_BRANCHES
              : step->kind == STEP_BARRIER                                 ? ACT_WAITS
              : step->access.bytes && step->tally.role <= ROLE_INTEGER_SUM ? ACT_ACCESSES
                                                                           : ACT_COMPUTES;
    uint32_t parted = act == ACT_BRANCHES && at->lanes != present ? at->lanes : 0;
    followed->live = step->kind == STEP_EXIT ? live & ~at->lanes : live;
    if (at->line)
        recorder_instruction(followed->recorder, (RecordedInstruction){at->line, act, present, live, parted});
}

void tally_instruction(const ProbePlace *at, uint32_t present, uint32_t live)
{
    Tallies *tallies = at->thread;
    const Step *step = at->step;
    if (step->tally.number >= tallies->slots->len)
        g_array_set_size(tallies->slots, step->tally.number + 1);
    Slot *slot = &g_array_index(tallies->slots, Slot, step->tally.number);
    if (!slot->line || slot->line_number != at->line) {
        empty_slot(slot);
        *slot = (Slot){step, counts_on(tallies->lines, at->line), at->line, .pattern = slot->pattern};
    }
    uint32_t lanes = at->lanes;
    if (lanes != present && is_conditional_branch(step)) {
        slot->line->counts.divergent_branches += lanes != 0;
        lanes = present;
    }
    slot->executions++;
    slot->lanes += lanes_count(lanes);
    tallies->requested = 0;
    Followed *followed = at->block;
    if (followed && followed->warp == at->warp)
        follow(followed, at, present, live);
}

static TrafficKind kind_of(const ProbeAccess *access, Role role)
{
    if (role == ROLE_CONSTANT || access->space == PROBE_PARAMETERS)
        return CONSTANT_LOADS;
    if (access->space == PROBE_LOCAL)
        return access->kind == PROBE_LOAD ? LOCAL_LOADS : LOCAL_STORES;
    return (access->space == PROBE_SHARED ? SHARED_LOADS : GLOBAL_LOADS) + (access->kind - PROBE_LOAD);
}

static bool is_at_one_address(const ProbeAccess *access)
{
    EACH_LANE (access->at.lanes)
        if (access->addresses[lane] != access->addresses[first_lane(access->at.lanes)])
            return false;
    return true;
}

// Moving all addresses by whole sectors, or in shared memory by whole words, changes no cost.
static Traffic remembered_cost(Slot *slot, const MemoryRequest *request)
{
    Pattern *pattern = slot->pattern ? slot->pattern : (slot->pattern = g_new0(Pattern, 1));
    uint64_t first = request->addresses[first_lane(request->lanes)], differences = 0;
    uint32_t phase = first % (traffic_is_shared(request->kind) ? BANK_BYTES : SECTOR_BYTES);
    for (int lane = 0; lane < WARP_SIZE; lane++)
        differences |= (request->addresses[lane] - first) ^ pattern->offsets[lane];
    if (differences || pattern->lanes != request->lanes || pattern->kind != request->kind ||
        pattern->phase != phase) {
        *pattern = (Pattern){request->kind, request->lanes, phase, .cost = request_cost(request)};
        for (int lane = 0; lane < WARP_SIZE; lane++)
            pattern->offsets[lane] = request->addresses[lane] - first;
    }
    return pattern->cost;
}

void tally_access(const ProbeAccess *access)
{
    Tallies *tallies = access->at.thread;
    const Tally *tally = &((const Step *)access->at.step)->tally;
    if (!tally->number || (tally->role == ROLE_HIDDEN && access->space != PROBE_PARAMETERS))
        return;
    Slot *slot = &g_array_index(tallies->slots, Slot, tally->number);
    MemoryRequest request = {kind_of(access, tally->role), access->at.lanes, access->bytes, access->addresses,
                             tally->role == ROLE_INTEGER_SUM && is_at_one_address(access)};
    Traffic *traffic = &slot->line->counts.traffic[request.kind];
    if (tally->role == ROLE_FRAGMENT) {
        traffic->bytes += (int64_t)lanes_count(request.lanes) * request.bytes;
        return;
    }
    // Lanes that reach several buffers come in several calls.
    Traffic cost = remembered_cost(slot, &request);
    cost.requests = !(tallies->requested >> request.kind & 1);
    tallies->requested |= 1U << request.kind;
    traffic_add(traffic, &cost);
    Followed *followed = access->at.block;
    if (followed && followed->warp == access->at.warp && access->at.line)
        recorder_access(followed->recorder, &request, access->start);
}

void tallies_end(Tallies *tallies, GPtrArray *lines, GArray *executions)
{
    g_array_set_size(executions, MAX(executions->len, tallies->slots->len));
    for (guint i = 0; i < tallies->slots->len; i++) {
        Slot *slot = &g_array_index(tallies->slots, Slot, i);
        if (!slot->line)
            continue;
        LineCounts *line = counts_on(lines, slot->line_number);
        int64_t so_far = g_array_index(executions, int64_t, i) += slot->executions;
        if (slot->step->line)
            line->executions = MAX(line->executions, so_far);
        empty_slot(slot);
    }
    EACH (LineCounts, line, tallies->lines)
        if (line)
            counts_add(&counts_on(lines, line->line)->counts, &line->counts);
    g_array_unref(tallies->slots);
    g_ptr_array_unref(tallies->lines);
    g_free(tallies);
}
