// Each access of a kernel against the shadow of its memory: races, and reads of what nothing wrote.
#include "runtime/check/state.h"

enum { STRUCT_REACH = 32 }; // how far a struct of unknown size is taken to reach either way

// What is the same for all lanes of an access.
typedef struct {
    const ProbeAccess *access;
    ThreadState *thread;
    Checker *checker;
    BlockState *block;
    WarpState *warp;
    Shadow *shadow;
    bool is_shared;
    bool may_lack_fence; // it is the user's volatile access to global memory, after a signal
    Stamp stamp;         // of lane 0, with no bytes
} Visit;

#define INLINE static inline __attribute__((always_inline))

INLINE Distance distance_between(const Visit *visit, Stamp one, Stamp other)
{
    if (one.serial != other.serial)
        return MIN(one.serial, other.serial) < visit->checker->first_serial ? OTHER_WORK : OTHER_BLOCK;
    if (one.thread / WARP_SIZE != other.thread / WARP_SIZE)
        return SAME_BLOCK;
    return one.thread == other.thread ? SAME_THREAD : SAME_WARP;
}

// `conflicts` is whether either access writes.
INLINE bool is_ordered(const Visit *visit, Stamp earlier, Stamp now, bool conflicts)
{
    const WarpState *warp = visit->warp;
    if (earlier.serial == now.serial) {
        if (earlier.time < visit->block->settled || earlier.thread == now.thread)
            return true;
        if (earlier.thread / WARP_SIZE == now.thread / WARP_SIZE &&
            (earlier.time < warp->all_met ||
             (warp->has_pairs &&
              earlier.time < warp->met[now.thread % WARP_SIZE][earlier.thread % WARP_SIZE])))
            return true;
    } else if (visit->is_shared || !earlier.serial) {
        return true;
    } else if (earlier.serial < visit->checker->first_serial) {
        return !visit->checker->has_company ||
               !unordered_work(visit->checker, earlier, conflicts, &visit->thread->recent_work);
    }
    // Between two reads the answer only picks the stamp to keep, which is not worth a search.
    return conflicts && warp->knows.last && order_was_signalled(visit->checker, visit->block, warp, earlier);
}

static Problem problem_at(const Visit *visit, ProblemKind kind, Stamp now)
{
    const ProbeAccess *access = visit->access;
    return (Problem){kind,
                     {visit->block->index, now.thread, visit->checker->sites[now.site]},
                     .global = visit->is_shared ? NULL : visit->shadow,
                     .offset = access->addresses[now.thread % WARP_SIZE] - visit->shadow->start,
                     .bytes = access->bytes};
}

// A plain look at a word, ahead of an atomic that does not trust it: a CAS loop, or `if (x > *top)
// atomicMax`.
static bool is_peek(Site read, Site atomic)
{
    return read.kind == PROBE_LOAD && atomic.kind == PROBE_ATOMIC &&
           (atomic.atomic == ATOMIC_COMPARES ||
            (atomic.atomic != ATOMIC_ACCUMULATES && read.line <= atomic.line));
}

static void conflict(const Visit *visit, ProblemKind kind, Stamp earlier, Stamp now)
{
    Problem problem = problem_at(visit, kind, now);
    Site one = problem.one.site, other = visit->checker->sites[earlier.site];
    problem.distance = distance_between(visit, earlier, now);
    // The block that draws the last ticket resets the counter. Stamps need not be in the order of the draws.
    bool resets = one.kind == PROBE_STORE && other.kind == PROBE_ATOMIC && problem.distance == OTHER_BLOCK &&
                  visit->block->last_counter == visit->shadow->start + problem.offset;
    if (resets || is_peek(one, other) || is_peek(other, one))
        return;
    if (one.strong && other.strong && kind != PROBLEM_UNFENCED) {
        // These are how threads signal each other. But within a warp, volatile is mostly the idiom from when
        // lanes ran in step.
        if (kind != PROBLEM_RACE || !visit->is_shared || problem.distance != SAME_WARP ||
            one.kind == PROBE_ATOMIC || other.kind == PROBE_ATOMIC || visit->access->at.in_library)
            return;
        problem.kind = PROBLEM_LOCKSTEP;
    }
    problem.other = (Party){earlier.serial - visit->checker->first_serial, earlier.thread, other};
    if (problem.distance == OTHER_WORK && kind == PROBLEM_SAME_VALUE)
        return;
    if (problem.distance == OTHER_WORK) {
        problem.kind = PROBLEM_UNORDERED_WORK;
        problem.work = work_of(visit->checker, earlier.serial, &visit->thread->recent_work);
    }
    note_problem(visit->thread, problem);
}

INLINE uint64_t site_bit(Stamp stamp)
{
    return UINT64_C(1) << stamp.site % 64;
}

INLINE void read_word(const Visit *visit, uint64_t word, Stamp now)
{
    Shadow *shadow = visit->shadow;
    Stamp write = stamp_at(shadow->writes, word), last = stamp_at(shadow->reads, word);
    // A thread that has itself stored the value that all agree on reads that value, whoever else is storing
    // it.
    if (write.bytes & now.bytes && !is_ordered(visit, write, now, true) &&
        !(write.agreed && visit->warp->stored_from & site_bit(write)))
        conflict(visit, PROBLEM_RACE, write, now);
    if (visit->may_lack_fence && write.serial != now.serial && write.serial >= visit->checker->first_serial &&
        visit->checker->sites[write.site].strong && visit->checker->sites[write.site].kind == PROBE_STORE &&
        order_lacks_fence(visit->checker, visit->warp, write))
        conflict(visit, PROBLEM_UNFENCED, write, now);
    if (!is_ordered(visit, last, now, false)) {
        Stamp far = stamp_at(shadow->far_reads, word);
        Distance distance = distance_between(visit, last, now);
        if (is_ordered(visit, far, now, false) || distance > distance_between(visit, far, now))
            stamp_put(shadow->far_reads, word, last);
        // With two other blocks on record any write is caught, and cores need not fight over the word.
        else if (distance == OTHER_BLOCK && far.serial != last.serial && !visit->checker->signal_count)
            return;
    }
    stamp_put(shadow->reads, word, now);
}

// Atomics that follow each other need no order, so there is no call to look for one.
INLINE bool are_both_atomic(const Visit *visit, Stamp earlier)
{
    return visit->access->kind == PROBE_ATOMIC && visit->checker->sites[earlier.site].strong;
}

INLINE void write_word(const Visit *visit, uint64_t word, Stamp now, Stamp write, bool is_unchanged)
{
    Shadow *shadow = visit->shadow;
    if (write.bytes & now.bytes && !are_both_atomic(visit, write) && !is_ordered(visit, write, now, true)) {
        now.agreed = is_unchanged && visit->checker->sites[write.site].kind == PROBE_STORE;
        conflict(visit, now.agreed ? PROBLEM_SAME_VALUE : PROBLEM_RACE, write, now);
    }
    Stamp reads[] = {stamp_at(shadow->reads, word), stamp_at(shadow->far_reads, word)};
    for (size_t i = 0; i < G_N_ELEMENTS(reads) && !now.agreed; i++)
        if (reads[i].bytes & now.bytes && !are_both_atomic(visit, reads[i]) &&
            !is_ordered(visit, reads[i], now, true))
            conflict(visit, PROBLEM_RACE, reads[i], now);
    // The atomics that follow must each be held against the plain store before them.
    if (visit->access->kind == PROBE_ATOMIC && write.serial >= visit->checker->first_serial &&
        !visit->checker->sites[write.site].strong)
        stamp_put(shadow->far_reads, word, write);
    stamp_put(shadow->writes, word, now);
    if (shadow->written)
        shadow_mark_word(shadow, word, now.bytes);
}

// Libraries read what they then ignore, and a struct is copied with its padding and its unset members.
static bool may_be_unwritten(const Visit *visit, int64_t offset)
{
    const ProbeAccess *access = visit->access;
    const Shadow *shadow = visit->shadow;
    if (shadow_any_written(shadow, offset, offset + access->bytes))
        return true;
    if (access->kind == PROBE_ATOMIC)
        return access->atomic == ATOMIC_EXCHANGES;
    if (visit->is_shared)
        return access->at.in_library || access->copy == COPY_PIECE;
    if (access->at.in_library && shadow->is_ever_written)
        return true;
    int64_t element = (int64_t)shadow->element_bytes, first = element ? offset - offset % element : offset;
    if (element)
        return access->copy && shadow_any_written(shadow, first, first + element);
    return access->copy == COPY_PIECE &&
           shadow_any_written(shadow, offset - STRUCT_REACH, offset + STRUCT_REACH);
}

// Lanes that store to one word in one instruction, and blocks on other threads, must see each other's values
// when they see each other's stamps. So the value goes to memory here, ahead of the store itself.
INLINE bool store_is_unchanged(const Visit *visit, uint32_t lane, uint32_t bytes)
{
    const ProbeAccess *access = visit->access;
    uint8_t *place = access->memory + (access->addresses[lane] - access->start);
    bool is_unchanged = memcmp(place, access->values[lane], bytes) == 0;
    if (!access->strong)
        memcpy(place, access->values[lane], bytes);
    return is_unchanged;
}

// Where neighbours read one place, the first two and the last leave the stamps that all would. Those between
// could only add to the count of a problem, unless lanes have met in groups.
static uint32_t redundant_readers(const Visit *visit)
{
    const uint64_t *addresses = visit->access->addresses;
    uint32_t lanes = visit->access->at.lanes, repeats = 0;
    if (addresses[0] != addresses[3] || visit->warp->has_pairs)
        return 0;
    for (uint32_t lane = 1; lane < WARP_SIZE; lane++)
        repeats |= (uint32_t)(addresses[lane] == addresses[lane - 1]) << lane;
    repeats &= lanes & lanes << 1;
    return repeats & repeats << 1 & repeats >> 1;
}

INLINE void visit_lanes(const Visit *visit, ProbeKind kind, uint32_t bytes)
{
    const ProbeAccess *access = visit->access;
    Shadow *shadow = visit->shadow;
    uint32_t words = (bytes + WORD_BYTES - 1) / WORD_BYTES;
    uint32_t redundant = kind == PROBE_LOAD ? redundant_readers(visit) : 0;
    for (uint32_t left = access->at.lanes; left; left &= left - 1) {
        if (redundant & left & -left && !visit->thread->problems->len)
            left &= ~redundant | (redundant + (left & -left)); // the run that begins here
        uint32_t lane = __builtin_ctz(left);
        uint64_t offset = access->addresses[lane] - shadow->start, word = offset / WORD_BYTES;
        Stamp own = {.thread = lane,
                     .bytes = bytes < WORD_BYTES ? ((1U << bytes) - 1) << offset % WORD_BYTES : WHOLE_WORD};
        Stamp now = {.bits = visit->stamp.bits | own.bits};
        if (kind != PROBE_STORE && shadow->written &&
            !(atomic_load_explicit(&shadow->written[word], memory_order_relaxed) & now.bytes) &&
            !may_be_unwritten(visit, (int64_t)offset))
            note_problem(visit->thread, problem_at(visit, PROBLEM_UNWRITTEN, now));
        if (kind == PROBE_LOAD) {
            for (uint32_t i = 0; i < words; i++)
                read_word(visit, word + i, now);
            continue;
        }
        // Stamps first: another thread's value is in memory by the time that its stamp is.
        Stamp writes[PROBE_VALUE_BYTES / WORD_BYTES];
        for (uint32_t i = 0; i < words; i++)
            writes[i] = stamp_at(shadow->writes, word + i);
        bool is_unchanged = kind == PROBE_STORE && store_is_unchanged(visit, lane, bytes);
        for (uint32_t i = 0; i < words; i++)
            write_word(visit, word + i, now, writes[i], is_unchanged);
    }
}

static void note_reach(const Visit *visit)
{
    Shadow *shadow = visit->shadow;
    bool writes = visit->access->kind != PROBE_LOAD;
    _Atomic uint32_t *launch = writes ? &shadow->written_in : &shadow->read_in;
    if (*launch == visit->checker->first_serial)
        return;
    *launch = visit->checker->first_serial;
    if (writes)
        shadow->is_ever_written = true;
    if (shadow->is_on_host) {
        [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&visit->checker->lock);
        g_ptr_array_add(visit->checker->reached_on_host, shadow);
    }
}

static void only_mark_written(const Visit *visit)
{
    const ProbeAccess *access = visit->access;
    EACH_BIT (lane, access->kind == PROBE_LOAD ? 0 : access->at.lanes) {
        int64_t offset = (int64_t)(access->addresses[lane] - visit->shadow->start);
        shadow_mark_written(visit->shadow, offset, offset + access->bytes);
    }
}

// Below the arrays is memory that cooperative groups keep for themselves.
static bool is_in_an_array(const ProbeLaunch *launch, const ProbeAccess *access)
{
    return launch->shared_array_count &&
           access->addresses[__builtin_ctz(access->at.lanes)] >= launch->shared_arrays[0].address;
}

void check_access(const ProbeAccess *access)
{
    if (access->space > PROBE_SHARED)
        return;
    ThreadState *thread = access->at.thread;
    BlockState *block = access->at.block;
    WarpState *warp = &block->warps[access->at.warp];
    bool is_shared = access->space == PROBE_SHARED;
    Visit visit = {access,
                   thread,
                   thread->checker,
                   block,
                   warp,
                   is_shared ? block->shared : shadow_reached(thread, access),
                   .is_shared = is_shared};
    visit.may_lack_fence = access->strong && !is_shared && !access->at.in_library && warp->knows.last;
    visit.stamp.serial = block->serial;
    visit.stamp.thread = access->at.warp * WARP_SIZE;
    visit.stamp.time = warp->time;
    visit.stamp.site =
        site_number(thread, (Site){access->at.line, access->kind, access->atomic, access->strong});
    warp->is_time_used = true;
    if (access->kind == PROBE_STORE)
        warp->stored_from |= site_bit(visit.stamp);
    if (!is_shared)
        note_reach(&visit);
    if (block->is_untimed ||
        !(is_shared ? is_in_an_array(thread->checker->launch, access) : visit.shadow->name != NULL))
        only_mark_written(&visit);
    else if (access->bytes != WORD_BYTES || access->kind == PROBE_ATOMIC)
        visit_lanes(&visit, access->kind, access->bytes);
    else if (access->kind == PROBE_LOAD)
        visit_lanes(&visit, PROBE_LOAD, WORD_BYTES);
    else
        visit_lanes(&visit, PROBE_STORE, WORD_BYTES);
    if (access->kind == PROBE_ATOMIC && !is_shared)
        block->last_counter = access->addresses[__builtin_ctz(access->at.lanes)];
    if (access->strong && access->kind != PROBE_LOAD)
        order_strong_write(access);
}
