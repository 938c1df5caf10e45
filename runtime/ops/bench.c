#include "runtime/compile/ptx_summary.h"
#include "runtime/ops/bench_state.h"
#include "runtime/ops/state.h"

enum { LONGEST_TAPE = 10000 };

static void entry_free(Entry *entry)
{
    timing_free(entry->timing);
    g_free(entry);
}

static void prepare_replays(Ops *ops, DeviceModule *module, GBytes *ptx, GBytes *instruments)
{
    Bench *bench = ops->bench;
    Device *device = ops->device;
    g_autoptr(PtxSummary) summary = ptx_summarize(ptx, "", "");
    if (summary->uses_heap) {
        ops_find(ops, SEVERITY_WARNING, "timing", 0,
                 "Kernels here use malloc or new, and the device's heap cannot be put back, so nothing is "
                 "replayed: each launch has the time of its one run.");
        return;
    }
    EACH (PtxVariable, variable, summary->variables) {
        Region region;
        if (device->find_variable(device, module, variable->symbol, &region.address, &region.bytes) ==
            cudaSuccess)
            g_array_append_val(bench->variables, region);
    }
    cudaError_t status = instruments_open(&bench->instruments, device, ops->own_stream, instruments);
    bench->can_replay = ops_settle(ops, 0, status, "Loading bench's own kernels") == cudaSuccess;
}

void ops_bench(Ops *ops, const Request *request, DeviceModule *module, GBytes *ptx, GBytes *instruments)
{
    // The other half of the run's time is for the work itself.
    double seconds = MIN(request_seconds(request), G_MAXINT) / 2;
    ops->bench = g_new(Bench, 1);
    *ops->bench = (Bench){.is_quick = request->is_sweep_point,
                          .deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC),
                          .variables = g_array_new(FALSE, FALSE, sizeof(Region)),
                          .entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free),
                          .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .replayed = g_array_new(FALSE, TRUE, sizeof(bool)),
                          .discarded = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free),
                          .records = g_hash_table_new(NULL, NULL),
                          .last_replay = -1};
    if (module && g_bytes_get_size(instruments))
        prepare_replays(ops, module, ptx, instruments);
}

void bench_free(Bench *bench)
{
    g_clear_pointer(&bench->tape, tape_free);
    g_clear_pointer(&bench->before_tape, snapshot_free);
    g_ptr_array_unref(bench->discarded);
    instruments_close(&bench->instruments);
    g_array_unref(bench->variables);
    g_array_unref(bench->replayed);
    g_hash_table_unref(bench->by_name);
    g_hash_table_unref(bench->records);
    g_ptr_array_unref(bench->entries);
    g_free(bench);
}

static Entry *entry_for(Bench *bench, int line, const char *label)
{
    g_autofree char *name = g_strdup_printf("%d %s", line, label);
    Entry *entry = g_hash_table_lookup(bench->by_name, name);
    if (entry)
        return entry;
    entry = g_memdup2(&(Entry){.timing = timing_new()}, sizeof *entry);
    entry->timing->line = line;
    entry->timing->label = g_strdup(label);
    g_ptr_array_add(bench->entries, entry);
    g_hash_table_insert(bench->by_name, g_steal_pointer(&name), entry);
    return entry;
}

static bool may_replay(const Ops *ops, int64_t repeats)
{
    return ops->bench->can_replay && !ops->fault && repeats < MOST_REPLAYED_REPEATS &&
           ops->operation_count < MAX_TIMED_OPERATIONS && g_get_monotonic_time() < ops->bench->deadline;
}

void bench_before_launch(Ops *ops, const LaunchShape *shape)
{
    if (ops->bench &&
        may_replay(ops, entry_for(ops->bench, shape->line, shape->kernel->name)->timing->repeats))
        ops->bench->before_launch = replay_snapshot(ops, shape->line);
}

static void take_launch(Ops *ops, const LaunchShape *shape, const DeviceLaunch *launch)
{
    Bench *bench = ops->bench;
    Entry *entry = entry_for(bench, shape->line, shape->kernel->name);
    entry->timing->repeats++;
    const GArray *sizes = shape->kernel->parameter_sizes;
    if (bench_tape(ops))
        tape_add_launch(bench->tape, launch, sizes);
    if (!bench->before_launch)
        return;
    g_autoptr(Tape) alone = tape_around(ops->device, ops->own_stream, launch, sizes);
    guint count = ops->order.history->len;
    bool was_replayed = replay(ops, entry, alone, 0, 2, bench->before_launch) > 0;
    g_array_index(g_array_set_size(bench->replayed, count), bool, count - 1) = was_replayed;
}

void bench_after_launch(Ops *ops, const LaunchShape *shape, const DeviceLaunch *launch, cudaError_t status)
{
    if (ops->bench && status == cudaSuccess)
        take_launch(ops, shape, launch);
    if (ops->bench)
        replay_discard(ops, g_steal_pointer(&ops->bench->before_launch));
}

void bench_drop_tape(Ops *ops)
{
    if (!ops->bench)
        return;
    g_clear_pointer(&ops->bench->tape, tape_free);
    replay_discard(ops, g_steal_pointer(&ops->bench->before_tape));
}

Tape *bench_tape(Ops *ops)
{
    if (ops->bench && ops->bench->tape && tape_length(ops->bench->tape) >= LONGEST_TAPE)
        bench_drop_tape(ops);
    return ops->bench ? ops->bench->tape : NULL;
}

// Nothing tells which records will begin a span, so a tape begins at the first and runs on until one of its
// spans has been read and its events are used again.
void bench_before_record(Ops *ops, int line, const Event *event, const Stream *stream)
{
    Bench *bench = ops->bench;
    if (!bench)
        return;
    int repeats = GPOINTER_TO_INT(g_hash_table_lookup(bench->records, GINT_TO_POINTER(line)));
    g_hash_table_insert(bench->records, GINT_TO_POINTER(line), GINT_TO_POINTER(repeats + 1));
    if (bench_tape(ops) && bench->tape_was_read && tape_find(bench->tape, event) >= 0)
        bench_drop_tape(ops);
    if (!bench->tape && !ops->has_unseen_work && may_replay(ops, repeats) &&
        (bench->before_tape = replay_snapshot(ops, line))) {
        bench->tape = tape_new(ops->device);
        bench->tape_was_read = false;
    }
    if (bench->tape)
        tape_add_record(bench->tape, event, stream->handle);
}

static void add_single(Spread *spread, double ms)
{
    spread->ms += ms;
    spread->low_ms += ms;
    spread->high_ms += ms;
}

void bench_elapsed(Ops *ops, int line, const Event *from, const Event *to, double *ms)
{
    Bench *bench = ops->bench;
    if (!bench || !bench->can_replay || to->issued_before <= from->issued_before)
        return;
    g_autofree char *label = g_strdup_printf("%s → %s", from->name, to->name);
    Entry *entry = entry_for(bench, line, label);
    entry->timing->is_span = true;
    entry->timing->repeats++;
    bench->tape_was_read = true;
    int first = bench_tape(ops) ? tape_find(bench->tape, from) : -1;
    int last = bench->tape ? tape_find(bench->tape, to) : -1;
    bool has_replays = bench->last_replay > from->issued_before;
    double median = first >= 0 && last > first && (has_replays || may_replay(ops, entry->timing->replayed))
                        ? replay(ops, entry, bench->tape, first, last, bench->before_tape)
                        : 0;
    if (median > 0) {
        *ms = median;
    } else if (!has_replays) {
        add_single(&entry->timing->warm, *ms);
    } else if (!ops->fault) {
        entry->is_spoiled = true;
        ops_find(
            ops, SEVERITY_WARNING, "timing", line,
            "This span cannot be replayed, so its time here includes bench's replays of its launches: go "
            "by their own times. A span may not free memory or streams, use arrays or NVIDIA's libraries, "
            "or make over %d calls.",
            LONGEST_TAPE);
    }
}

static void add_launches_not_replayed(Ops *ops)
{
    Bench *bench = ops->bench;
    const GArray *history = ops->order.history;
    g_array_set_size(bench->replayed, history->len);
    for (guint place = 0; place < history->len; place++) {
        const Issued *issued = &g_array_index(history, Issued, place);
        if (g_str_equal(issued->kind, "launch") && !g_array_index(bench->replayed, bool, place))
            add_single(&entry_for(bench, issued->line, issued->label)->timing->warm, issued->ms);
    }
}

void bench_finish(Ops *ops)
{
    if (!ops->bench)
        return;
    bool is_gpu = !ops->device->checks_accesses;
    if (is_gpu)
        add_launches_not_replayed(ops);
    EACH (Entry, entry, ops->bench->entries) {
        Timing *timing = entry->timing;
        if (entry->is_spoiled || !timing->repeats || (is_gpu && timing->warm.ms == 0))
            continue;
        // A sum over only some of the repeats would mislead.
        if (entry->cold_repeats < timing->repeats)
            timing->cold = (Spread){.histogram = g_array_set_size(timing->cold.histogram, 0)};
        g_ptr_array_add(ops->news->timings, g_steal_pointer(&entry->timing));
    }
}
