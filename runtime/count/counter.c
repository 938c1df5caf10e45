#include "runtime/count/counter.h"

#include "runtime/compile/symbols.h"
#include "runtime/count/tallies.h"
#include "runtime/ops/watcher.h"
#include "runtime/report/wording.h"

// Once time has run out, each further launch line gets a moment, until the extension is over too.
enum { SAMPLE_MICROSECONDS = 100000, EXTENSION_MICROSECONDS = 700000 };

struct Counter {
    Ops *ops;
    Probe probe;
    void (*give_up)(Ops *ops);
    GPtrArray *counters; // of LaunchCounts
    Tracing *tracing;
    Coverage coverage;
    int64_t deadline;
    bool samples, ran_out_of_time;

    // Of the launch in hand. `sum` is NULL for warpbox's own kernels.
    LaunchCounts *sum;
    GPtrArray *lines;
    GArray *executions;
    WarpTrace *trace;
    Followed followed;
};

static void begin_trace(Counter *counter, const ProbeLaunch *launch)
{
    WarpChoice choice = counter->tracing->choice;
    WarpTrace *trace = counter->trace = warp_trace_new();
    trace->kernel = g_strdup(counter->sum->kernel);
    trace->line = counter->sum->line;
    trace->grid = launch->grid;
    trace->block = launch->block;
    trace->block_index = CLAMP(choice.block, 0, (int64_t)launch->block_count - 1);
    trace->warp = CLAMP(choice.warp, 0, (int)launch->warp_count - 1);
    g_ptr_array_add(counter->tracing->traces, trace);
    counter->followed = (Followed){trace->warp, recorder_new(trace), .live = UINT32_MAX};
}

static ProbeMode launch_begin(void *data, const ProbeLaunch *launch)
{
    Counter *counter = data;
    if (!counter->sum)
        return PROBE_OFF;
    if (!counter->sum->launches++) {
        counter->sum->threads_per_block = (int)launch->thread_count;
        if (counter->tracing->choice.serial && counter->tracing->traces->len < TRACED_LAUNCH_LINES)
            begin_trace(counter, launch);
    }
    counter->lines = g_ptr_array_new_with_free_func(line_counts_type.free);
    counter->executions = g_array_new(FALSE, TRUE, sizeof(int64_t));
    return PROBE_PARALLEL;
}

static void thread_end(void *tallies)
{
    Counter *counter = tallies_owner(tallies);
    tallies_end(tallies, counter->lines, counter->executions);
}

static void *block_begin(void *tallies, uint64_t index)
{
    Counter *counter = tallies_owner(tallies);
    return counter->trace && (int64_t)index == counter->trace->block_index ? &counter->followed : NULL;
}

static void name_shared_array(WarpAccess *access, const ProbeLaunch *launch)
{
    double address = g_array_index(access->addresses, double, g_bit_nth_lsf(access->lanes, -1));
    const ProbeArray *array = NULL;
    for (uint32_t i = 0; i < launch->shared_array_count; i++)
        if (launch->shared_arrays[i].address <= address)
            array = &launch->shared_arrays[i];
    access->array = array && array->symbol ? variable_name(array->symbol) : g_strdup("shared");
    access->start = array ? array->address : access->start;
}

// PTX does not say what an array is of, so unless the run has named it, its elements are the access's.
static void name_array(WarpAccess *access, const Ops *ops, const ProbeLaunch *launch)
{
    const Allocation *buffer = ops_pointer(ops, access->start).allocation;
    if (traffic_is_shared(access->kind)) {
        name_shared_array(access, launch);
    } else if (access->kind == LOCAL_LOADS || access->kind == LOCAL_STORES) {
        access->array = g_strdup("local");
    } else if (buffer && buffer->name && buffer->address == (Address)access->start) {
        access->array = g_strdup(buffer->name);
        access->element_bytes =
            buffer->element_bytes > 1 ? (int)buffer->element_bytes : access->element_bytes;
    } else if (probe_symbol_at(launch, access->start)) {
        access->array = variable_name(probe_symbol_at(launch, access->start));
    } else {
        access->array = g_strdup(access->kind == CONSTANT_LOADS ? "constant" : "global");
    }
}

static void end_trace(Counter *counter, const ProbeLaunch *launch)
{
    WarpTrace *trace = g_steal_pointer(&counter->trace);
    recorder_free(counter->followed.recorder);
    trace->is_whole = !counter->followed.live;
    EACH (WarpStep, step, trace->steps)
        EACH (WarpAccess, access, step->accesses)
            name_array(access, counter->ops, launch);
}

static void add_lines(LaunchCounts *sum, const GPtrArray *by_line)
{
    guint at = 0;
    EACH (LineCounts, line, by_line) {
        if (line)
            counts_add(&sum->total, &line->counts);
        if (!line || !line->line)
            continue;
        while (at < sum->lines->len && ((LineCounts *)sum->lines->pdata[at])->line < line->line)
            at++;
        if (at == sum->lines->len || ((LineCounts *)sum->lines->pdata[at])->line != line->line)
            g_ptr_array_insert(sum->lines, (gint)at, line_counts_new());
        LineCounts *line_sum = sum->lines->pdata[at];
        line_sum->line = line->line;
        line_sum->executions += line->executions;
        counts_add(&line_sum->counts, &line->counts);
    }
}

static void launch_end(void *data, const ProbeLaunch *launch)
{
    Counter *counter = data;
    LaunchCounts *sum = counter->sum;
    add_lines(sum, counter->lines);
    g_ptr_array_unref(counter->lines);
    g_array_unref(counter->executions);
    if (counter->trace)
        end_trace(counter, launch);
    sum->follows_a_cut |= counter->ran_out_of_time && sum->launches == 1;
    sum->blocks += (int64_t)launch->block_count;
    sum->counted_blocks += (int64_t)launch->blocks_run;
    counter->coverage.launches++;
    counter->coverage.blocks += (int64_t)launch->blocks_run;
    if (launch->blocks_run == launch->block_count)
        return;
    counter->ran_out_of_time |= launch->ran_out_of_time;
    coverage_cut(&counter->coverage, "%s %s", launch->ran_out_of_time ? "time ran out in" : "an error ended",
                 sum->kernel);
}

static void on_issued(void *data, const Issued *, const Stream *, const Deed *deed)
{
    Counter *counter = data;
    if (!deed->is_launch)
        return;
    counter->sum = launch_counts_find(counter->counters, deed->label, deed->line);
    int64_t now = g_get_monotonic_time();
    if (now > counter->deadline + (counter->samples ? EXTENSION_MICROSECONDS : 0) &&
        counter->coverage.launches) {
        coverage_cut(&counter->coverage, "time ran out at line %d", deed->line);
        counter->give_up(counter->ops);
    }
    if (now > counter->deadline)
        counter->probe.deadline = now + (counter->sum ? 0 : SAMPLE_MICROSECONDS);
    if (counter->sum)
        return;
    counter->sum = launch_counts_new();
    counter->sum->kernel = g_strdup(deed->label);
    counter->sum->line = deed->line;
    g_ptr_array_add(counter->counters, counter->sum);
}

static void on_launched(void *data)
{
    Counter *counter = data;
    if (!counter->sum->launches) // an earlier fault kept it from running
        g_ptr_array_remove(counter->counters, counter->sum);
    counter->sum = NULL;
    if (counter->ran_out_of_time && !counter->samples)
        counter->give_up(counter->ops);
}

Counter *counter_attach(Ops *ops, WarpChoice warp, int64_t deadline, bool samples, void (*give_up)(Ops *ops))
{
    Counter *counter = g_new(Counter, 1);
    *counter = (Counter){ops,
                         {.data = counter,
                          .deadline = deadline,
                          .launch_begin = launch_begin,
                          .launch_end = launch_end,
                          .thread_begin = tallies_new,
                          .thread_end = thread_end,
                          .block_begin = block_begin,
                          .instruction = tally_instruction,
                          .access = tally_access},
                         give_up,
                         g_ptr_array_new_with_free_func(launch_counts_type.free),
                         .tracing = tracing_new(),
                         .deadline = deadline,
                         .samples = samples};
    counter->tracing->choice = warp;
    ops_device(ops)->probe = &counter->probe;
    ops_watch(ops, (Watcher){counter, .issued = on_issued, .launched = on_launched});
    return counter;
}

void counter_finish(Counter *counter)
{
    if (ops_fault(counter->ops))
        coverage_cut(&counter->coverage, "an error ended the run");
    if (!counter->coverage.state)
        counter->coverage.state = g_strdup(COVERAGE_COMPLETE);
    Report *news = ops_lock_news(counter->ops);
    g_ptr_array_extend_and_steal(news->counters, g_steal_pointer(&counter->counters));
    news->counted = counter->coverage;
    if (counter->tracing->choice.serial)
        g_ptr_array_add(news->tracings, g_steal_pointer(&counter->tracing));
    ops_unlock_news(counter->ops);
}
