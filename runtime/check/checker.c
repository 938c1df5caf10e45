// The checkers' life: their states for a run, a launch, a thread and a block, and how much they covered.
#include "runtime/check/state.h"
#include "runtime/compile/symbols.h"
#include "runtime/cpu/schedule.h"
#include "runtime/report/wording.h"

// A launch this small is mostly quick on one thread, where the same threads are named every time.
enum { ORDERLY_THREADS = 16384 };

static Shadow *add_shadow(Checker *checker, uint64_t start, uint64_t bytes)
{
    Shadow *shadow = shadow_new(start, bytes);
    g_hash_table_insert(checker->shadows, (void *)start, shadow);
    return shadow;
}

Shadow *shadow_of(Checker *checker, const Allocation *allocation)
{
    Shadow *shadow = g_hash_table_lookup(checker->shadows, (void *)allocation->address);
    if (!shadow)
        shadow = add_shadow(checker, allocation->address, allocation->bytes);
    if (!shadow->name)
        shadow->name = g_strdup(allocation->name);
    shadow->line = allocation->line;
    // A program's buffer learns its type from the kernels that it is given to.
    shadow->element_bytes = allocation->element_bytes > 1 ? allocation->element_bytes : 0;
    shadow->is_on_host =
        allocation->kind == MEMORY_MANAGED || (allocation->kind == MEMORY_PINNED && !allocation->is_borrowed);
    return shadow;
}

// What neither ops nor the module has a name for is the heap, whose words pass between threads by rules of
// its own, or the counter of a grid's barrier.
static Shadow *find_reached(Checker *checker, const ProbeAccess *access)
{
    const Allocation *allocation = ops_pointer(checker->ops, access->start).allocation;
    if (allocation && allocation->address == access->start && allocation->bytes == access->size &&
        !allocation->freed_line)
        return shadow_of(checker, allocation);
    Shadow *shadow = g_hash_table_lookup(checker->shadows, (void *)access->start);
    if (shadow)
        return shadow;
    shadow = add_shadow(checker, access->start, access->symbol ? access->size : 0);
    shadow->name = access->symbol ? variable_name(access->symbol) : NULL;
    return shadow;
}

Shadow *shadow_reached(ThreadState *thread, const ProbeAccess *access)
{
    Shadow **cached = &thread->shadows[access->start * UINT64_C(0x9e3779b97f4a7c15) >> 60];
    if (!*cached || (*cached)->start != access->start) {
        [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->checker->lock);
        *cached = find_reached(thread->checker, access);
    }
    return *cached;
}

static uint32_t site_key(Site site)
{
    return ((site.line * 4U + site.atomic) * 4 + site.kind) * 2 + site.strong + 1;
}

// Once the table is full, a site stands for the first of its kind, and so for no line.
static uint32_t find_site(Checker *checker, Site site)
{
    for (uint32_t i = 0; i < checker->site_count; i++)
        if (site_key(checker->sites[i]) == site_key(site))
            return i;
    if (checker->site_count < MAX_SITES) {
        checker->sites[checker->site_count] = site;
        return checker->site_count++;
    }
    site.line = 0;
    return find_site(checker, site);
}

static void add_sites_of_no_line(Checker *checker)
{
    for (int strong = 0; strong <= 1; strong++) {
        find_site(checker, (Site){.kind = PROBE_LOAD, .strong = strong});
        find_site(checker, (Site){.kind = PROBE_STORE, .strong = strong});
    }
    for (AtomicSort sort = ATOMIC_ACCUMULATES; sort <= ATOMIC_EXCHANGES; sort++)
        find_site(checker, (Site){.kind = PROBE_ATOMIC, .atomic = sort, .strong = true});
}

uint32_t site_number(ThreadState *thread, Site site)
{
    uint32_t key = site_key(site), slot = key * 0x9e3779b1U >> 24;
    if (thread->sites[slot].key != key) {
        [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->checker->lock);
        thread->sites[slot].key = key;
        thread->sites[slot].index = find_site(thread->checker, site);
    }
    return thread->sites[slot].index;
}

static void block_state_free(BlockState *block)
{
    shadow_free(block->shared);
    g_free(block);
}

static void *thread_begin(void *checker)
{
    ThreadState *thread = g_new0(ThreadState, 1);
    thread->checker = checker;
    thread->problems = g_array_new(FALSE, FALSE, sizeof(Problem));
    thread->idle_blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_state_free);
    return thread;
}

static void thread_end(void *state)
{
    ThreadState *thread = state;
    for (guint i = 0; i < thread->problems->len; i++)
        problem_fold(thread->checker->problems, &g_array_index(thread->problems, Problem, i));
    thread->checker->block_ended_at = MAX(thread->checker->block_ended_at, thread->block_ended_at);
    g_array_unref(thread->problems);
    g_ptr_array_unref(thread->idle_blocks);
    g_free(thread);
}

// The stamps that an earlier block left in shared memory have another serial, so they need no clearing.
static void *block_begin(void *state, uint64_t index)
{
    ThreadState *thread = state;
    const Checker *checker = thread->checker;
    const ProbeLaunch *launch = checker->launch;
    BlockState *block;
    if (thread->idle_blocks->len) {
        block = g_ptr_array_steal_index(thread->idle_blocks, thread->idle_blocks->len - 1);
    } else {
        block = g_malloc(sizeof(BlockState) + launch->warp_count * sizeof(WarpState));
        block->shared = shadow_new(0, launch->shared_end);
        shadow_track_writes(block->shared);
    }
    *block =
        (BlockState){index, checker->first_serial + index % (checker->next_serial - checker->first_serial),
                     .shared = block->shared};
    for (uint32_t i = 0; i < launch->shared_array_count; i++)
        memset((void *)&block->shared->written[launch->shared_arrays[i].address / WORD_BYTES], 0,
               launch->shared_arrays[i].bytes / WORD_BYTES + 1);
    for (uint32_t i = 0; i < launch->warp_count; i++)
        memset(&block->warps[i], 0, offsetof(WarpState, met));
    return block;
}

static void block_end(void *state, void *block)
{
    ThreadState *thread = state;
    if (((BlockState *)block)->is_untimed)
        thread->checker->has_untimed_block = true;
    int64_t now = coarse_time();
    if (now <= thread->checker->probe.deadline)
        thread->block_ended_at = now;
    g_ptr_array_add(thread->idle_blocks, block);
}

// The plan's own kernels are launched without being issued.
static ProbeMode launch_begin(void *data, const ProbeLaunch *launch)
{
    Checker *checker = data;
    if (!checker->is_launch_due)
        return PROBE_OFF;
    checker->launch = launch;
    work_reserve(checker, launch->block_count);
    checker->first_serial = newest_work(checker)->first_serial;
    return launch->block_count <= ORDERLY_THREADS / launch->thread_count ? PROBE_IN_ORDER : PROBE_PARALLEL;
}

static void hold_what_was_reached(Checker *checker)
{
    EACH (Shadow, shadow, checker->reached_on_host)
        hold_for_newest(checker, shadow, 0, shadow->bytes, shadow->written_in == checker->first_serial);
    g_ptr_array_set_size(checker->reached_on_host, 0);
}

static void launch_end(void *data, const ProbeLaunch *launch)
{
    Checker *checker = data;
    Coverage *coverage = &checker->coverage;
    const char *kernel = newest_work(checker)->issued.label;
    explain_problems(checker);
    hold_what_was_reached(checker);
    coverage->launches++;
    coverage->blocks += (int64_t)launch->blocks_run;
    checker->ran_out_of_time = checker->is_cut_in_launch =
        launch->ran_out_of_time && launch->blocks_run < launch->block_count;
    if (launch->blocks_run < launch->block_count)
        coverage_cut(coverage, "%s %s after %s of its %s",
                     launch->ran_out_of_time ? "time ran out in" : "an error ended", kernel,
                     grouped((int64_t)launch->blocks_run).text,
                     counted((int64_t)launch->block_count, "block").text);
    if (checker->has_untimed_block)
        coverage_cut(coverage, "races in %s were looked for only up to a block's first %s barriers", kernel,
                     grouped(MAX_TIME).text);
    if (launch->is_optimised)
        coverage_cut(coverage, "%s could not be built with -G, so the optimiser may have removed mistakes",
                     kernel);
    if (checker->signal_count)
        memset(checker->sent_through, 0, sizeof checker->sent_through);
    checker->signal_count = 0;
    g_hash_table_remove_all(checker->signals);
}

static void on_unwritten(void *checker, const Allocation *allocation)
{
    shadow_track_writes(shadow_of(checker, allocation));
}

static void on_released(void *data, const Allocation *allocation)
{
    Checker *checker = data;
    holds_drop(checker, g_hash_table_lookup(checker->shadows, (void *)allocation->address));
    g_hash_table_remove(checker->shadows, (void *)allocation->address);
}

static void on_issued(void *data, const Issued *issued, const Stream *stream, const Deed *deed)
{
    Checker *checker = data;
    if (g_get_monotonic_time() > checker->probe.deadline && checker->coverage.launches) {
        checker->ran_out_of_time = true;
        coverage_cut(&checker->coverage, "time ran out at line %d, after %s", deed->line,
                     counted(checker->coverage.launches, "kernel").text);
        checker->give_up(checker->ops);
    }
    work_begin(checker, issued, stream);
    checker->is_launch_due = deed->is_launch;
    if (!deed->is_launch) {
        check_transfer(checker, deed);
        check_overlap(checker, deed);
    }
}

// What would follow a launch that was cut short has no sound data to work on.
static void on_launched(void *data)
{
    Checker *checker = data;
    checker->is_launch_due = false;
    if (checker->ran_out_of_time)
        checker->give_up(checker->ops);
    check_overlap(checker, &(Deed){.is_launch = true});
}

Checker *checker_attach(Ops *ops, int64_t deadline, void (*give_up)(Ops *ops))
{
    Checker *checker = g_new0(Checker, 1);
    checker->ops = ops;
    checker->give_up = give_up;
    checker->began_at = checker->block_ended_at = g_get_monotonic_time();
    checker->probe = (Probe){.data = checker,
                             .is_strict = true,
                             .deadline = deadline,
                             .launch_begin = launch_begin,
                             .launch_end = launch_end,
                             .thread_begin = thread_begin,
                             .thread_end = thread_end,
                             .block_begin = block_begin,
                             .block_end = block_end,
                             .access = check_access,
                             .observed = order_strong_read,
                             .fence = order_fence,
                             .meeting = check_meeting,
                             .arrival = check_arrival,
                             .barrier = check_barrier,
                             .early_return = check_early_return};
    g_mutex_init(&checker->lock);
    checker->shadows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)shadow_free);
    checker->signals = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    checker->works = g_array_new(FALSE, FALSE, sizeof(Work));
    checker->holds = g_array_new(FALSE, FALSE, sizeof(Hold));
    checker->problems = g_array_new(FALSE, FALSE, sizeof(Problem));
    checker->reached_on_host = g_ptr_array_new();
    checker->told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    checker->next_serial = 1;
    add_sites_of_no_line(checker);
    ops_device(ops)->probe = &checker->probe;
    ops_watch(ops, (Watcher){checker, on_unwritten, on_released, on_issued, on_launched, check_host});
    return checker;
}

// Work that is merely long goes on ending blocks.
static void tell_of_time(const Checker *checker)
{
    int64_t deadline = checker->probe.deadline;
    bool is_stuck =
        checker->is_cut_in_launch && deadline - checker->block_ended_at > (deadline - checker->began_at) / 2;
    ops_find(checker->ops, SEVERITY_ERROR, "timeout", newest_work(checker)->issued.line,
             "The check is not complete: %s. %s make the data smaller, or allow longer with --timeout.",
             checker->coverage.reason,
             is_stuck ? "Look for a loop or a wait that never ends; else" : "To check the rest,");
}

void checker_finish(Checker *checker, bool is_asked_for)
{
    Coverage *coverage = &checker->coverage;
    if (checker->ran_out_of_time && is_asked_for)
        tell_of_time(checker);
    if (ops_fault(checker->ops))
        coverage_cut(coverage, "an error ended the run");
    if (!coverage->state)
        coverage->state = g_strdup(COVERAGE_COMPLETE);
    ops_lock_news(checker->ops)->check = *coverage;
    ops_unlock_news(checker->ops);
    *coverage = (Coverage){};
}
