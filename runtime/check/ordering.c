// What orders the accesses of one launch. Each warp has a clock, which ticks where it synchronises.
//
// Barriers and warp operations order all that came before them. Between warps or blocks, a fence and then a
// strong write (atomic or volatile) send a signal, and a strong read of that place receives it. Instead of a
// vector clock, a warp keeps the number of the last signal that it has received and a set of places. That
// claims a little more order than there is, so it can hide a race, never make one.
#include "runtime/check/state.h"

// Past this many of a block's newest signals, an older one is taken to cover the access.
enum { SIGNALS_SEARCHED = 4096 };

typedef struct {
    uint64_t number, place;
    uint32_t warp, time;
    Fenced fenced[SCOPES];
    bool is_unfenced; // an atomic, straight after a volatile store
} Signal;

static WarpState *warp_at(const ProbePlace *at)
{
    return &((BlockState *)at->block)->warps[at->warp];
}

static void tick(BlockState *block, WarpState *warp)
{
    block->is_untimed |= warp->is_time_used && warp->time == MAX_TIME;
    warp->time += warp->is_time_used && warp->time < MAX_TIME;
    warp->is_time_used = false;
}

static void learn(Knowledge *knows, Knowledge more)
{
    knows->last = MAX(knows->last, more.last);
    knows->places |= more.places;
}

void order_fence(const ProbePlace *at, bool is_device_wide)
{
    BlockState *block = at->block;
    WarpState *warp = warp_at(at);
    tick(block, warp);
    warp->has_unfenced_volatile &= !is_device_wide;
    for (int scope = SCOPE_BLOCK; scope <= (is_device_wide ? SCOPE_DEVICE : SCOPE_BLOCK); scope++) {
        warp->fenced[scope] = (Fenced){block->settled, warp->time};
        block->has_fenced[scope] = true;
    }
}

static uint32_t slot_of(const ProbeAccess *access, uint32_t lane)
{
    uint64_t owner =
        access->space == PROBE_SHARED ? (uint64_t)((BlockState *)access->at.block)->serial << 32 : 0;
    return (access->addresses[lane] / WORD_BYTES + owner) * UINT64_C(0x9e3779b97f4a7c15) >> 52;
}

// Gives all that a receiver of the signal knows.
static Knowledge send_signal(const ProbePlace *at, uint64_t places, bool is_unfenced)
{
    Checker *checker = ((ThreadState *)at->thread)->checker;
    const BlockState *block = at->block;
    const WarpState *warp = warp_at(at);
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checker->lock);
    Signal signal = {++checker->signal_count,
                     places,
                     at->warp,
                     warp->time,
                     {warp->fenced[SCOPE_BLOCK], warp->fenced[SCOPE_DEVICE]},
                     is_unfenced};
    GArray *sent = g_hash_table_lookup(checker->signals, GUINT_TO_POINTER(block->serial));
    if (!sent)
        g_hash_table_insert(checker->signals, GUINT_TO_POINTER(block->serial),
                            sent = g_array_new(FALSE, FALSE, sizeof(Signal)));
    // A wait sends the same again and again.
    Signal *last = sent->len ? &g_array_index(sent, Signal, sent->len - 1) : NULL;
    if (last && last->warp == signal.warp && last->time == signal.time &&
        memcmp(last->fenced, signal.fenced, sizeof signal.fenced) == 0)
        last->place |= places;
    else
        g_array_append_val(sent, signal);
    return (Knowledge){signal.number, places | warp->knows.places};
}

void order_strong_write(const ProbeAccess *access)
{
    WarpState *warp = warp_at(&access->at);
    Checker *checker = ((ThreadState *)access->at.thread)->checker;
    Knowledge told = warp->knows;
    bool is_unfenced = warp->has_unfenced_volatile && access->kind == PROBE_ATOMIC;
    if (is_unfenced)
        tick(access->at.block, warp);
    warp->has_unfenced_volatile =
        access->kind == PROBE_STORE && access->space == PROBE_GLOBAL && !access->at.in_library;
    if (is_unfenced || warp->fenced[SCOPE_BLOCK].warp_before || warp->fenced[SCOPE_BLOCK].block_before) {
        uint64_t places = 0;
        EACH_BIT (lane, access->at.lanes)
            places |= UINT64_C(1) << slot_of(access, lane) % 64;
        told = send_signal(&access->at, places, is_unfenced);
    }
    EACH_BIT (lane, told.last ? access->at.lanes : 0) {
        uint32_t slot = slot_of(access, lane);
        checker->sent_through[slot].places |= told.places;
        uint64_t last = checker->sent_through[slot].last;
        while (last < told.last &&
               !atomic_compare_exchange_weak(&checker->sent_through[slot].last, &last, told.last))
            ;
    }
}

void order_strong_read(const ProbeAccess *access)
{
    Checker *checker = ((ThreadState *)access->at.thread)->checker;
    EACH_BIT (lane, checker->signal_count && access->space <= PROBE_SHARED ? access->at.lanes : 0) {
        uint32_t slot = slot_of(access, lane);
        learn(&warp_at(&access->at)->knows,
              (Knowledge){checker->sent_through[slot].last, checker->sent_through[slot].places});
    }
}

static bool has_received(const WarpState *warp, const Signal *signal)
{
    return signal->number <= warp->knows.last && signal->place & warp->knows.places;
}

bool order_lacks_fence(Checker *checker, const WarpState *warp, Stamp stamp)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checker->lock);
    const GArray *sent = g_hash_table_lookup(checker->signals, GUINT_TO_POINTER(stamp.serial));
    bool is_announced = false;
    for (guint back = 1; sent && back <= MIN(sent->len, SIGNALS_SEARCHED); back++) {
        const Signal *signal = &g_array_index(sent, Signal, sent->len - back);
        bool is_own = stamp.thread / WARP_SIZE == signal->warp;
        Fenced fenced = signal->fenced[SCOPE_DEVICE];
        if (has_received(warp, signal) &&
            stamp.time < MAX(fenced.block_before, is_own ? fenced.warp_before : 0))
            return false;
        is_announced |=
            has_received(warp, signal) && signal->is_unfenced && is_own && stamp.time < signal->time;
    }
    return is_announced;
}

bool order_was_signalled(Checker *checker, const BlockState *block, const WarpState *warp, Stamp stamp)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checker->lock);
    const GArray *sent = g_hash_table_lookup(checker->signals, GUINT_TO_POINTER(stamp.serial));
    int scope = stamp.serial == block->serial ? SCOPE_BLOCK : SCOPE_DEVICE;
    for (guint back = 1; sent && back <= sent->len; back++) {
        const Signal *signal = &g_array_index(sent, Signal, sent->len - back);
        // A strong access needs no fence: the signal itself is one.
        uint32_t warp_before =
            checker->sites[stamp.site].strong ? signal->time + 1 : signal->fenced[scope].warp_before;
        bool covers = stamp.time < signal->fenced[scope].block_before ||
                      (stamp.thread / WARP_SIZE == signal->warp && stamp.time < warp_before);
        if (back == SIGNALS_SEARCHED || (covers && has_received(warp, signal)))
            return true;
    }
    return false;
}

static void meet_in_group(WarpState *warp, uint32_t group)
{
    if (!warp->has_pairs)
        memset(warp->met, 0, sizeof warp->met);
    warp->has_pairs = true;
    uint32_t joined[WARP_SIZE] = {};
    EACH_BIT (lane, group)
        for (int other = 0; other < WARP_SIZE; other++)
            joined[other] = MAX(joined[other], warp->met[lane][other]);
    EACH_BIT (lane, group)
        joined[lane] = warp->time;
    EACH_BIT (lane, group)
        memcpy(warp->met[lane], joined, sizeof joined);
}

// Only __syncwarp promises to order memory, but no lane gets past a shuffle or a vote early either.
void order_meeting(const ProbeMeeting *meeting)
{
    WarpState *warp = warp_at(&meeting->at);
    tick(meeting->at.block, warp);
    for (uint32_t left = meeting->at.lanes, group; left; left &= ~group) {
        group = (meeting->masks[__builtin_ctz(left)] & left) | (left & -left);
        if (group == meeting->live)
            warp->all_met = warp->time;
        else
            meet_in_group(warp, group);
    }
}

// A barrier for a count of threads is a signal from those that arrive to those that wait.
void order_counted_arrival(const ProbeArrival *arrival)
{
    BlockState *block = arrival->at.block;
    WarpState *warp = warp_at(&arrival->at);
    tick(block, warp);
    warp->all_met = warp->time;
    warp->fenced[SCOPE_BLOCK] = (Fenced){block->settled, warp->time};
    learn(&block->at_barrier[arrival->number],
          send_signal(&arrival->at, UINT64_C(1) << arrival->number, false));
}

void order_counted_barrier(BlockState *block, uint32_t number, uint32_t warps)
{
    EACH_BIT (warp, warps)
        learn(&block->warps[warp].knows, block->at_barrier[number]);
}

// Kernels often fence in every thread, meet, and signal from one.
void order_whole_barrier(BlockState *block, uint32_t warp_count)
{
    Knowledge knows = {};
    for (WarpState *warp = block->warps; warp < block->warps + warp_count; warp++) {
        tick(block, warp);
        block->settled = MAX(block->settled, warp->time);
        learn(&knows, warp->knows);
    }
    for (WarpState *warp = block->warps; warp < block->warps + warp_count; warp++) {
        warp->time = block->settled;
        warp->knows = knows;
        warp->has_pairs = false;
        warp->stored_from = 0;
        for (int scope = SCOPE_BLOCK; scope < SCOPES; scope++)
            if (block->has_fenced[scope])
                warp->fenced[scope].block_before = block->settled;
    }
    memset(block->has_fenced, 0, sizeof block->has_fenced);
}
