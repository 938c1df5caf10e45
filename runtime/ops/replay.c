// Measures one launch or span, and says what disturbed that.
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/ops/bench_state.h"
#include "runtime/ops/state.h"
#include "runtime/report/wording.h"
#include "runtime/timing/statistics.h"

enum { PATIENCE_MS = 2000, EAGER_MS = 2, NAP_MICROSECONDS = 200 };

static bool is_busy(Ops *ops)
{
    Device *device = ops->device;
    EACH (Stream, stream, ops->streams)
        if (device->query_stream(device, stream->handle) == cudaErrorNotReady)
            return true;
    return device->query_stream(device, NULL) == cudaErrorNotReady;
}

// Not for ever, as a kernel may be waiting for what the host or a later kernel has yet to do.
static bool becomes_idle(Ops *ops, int line)
{
    gint64 began = g_get_monotonic_time();
    while (is_busy(ops)) {
        gint64 ms = (g_get_monotonic_time() - began) / 1000;
        if (ops->bench->was_kept_waiting)
            return false;
        if (ms >= EAGER_MS)
            g_usleep(NAP_MICROSECONDS);
        if (ms < PATIENCE_MS)
            continue;
        ops->bench->was_kept_waiting = true;
        ops_find(ops, SEVERITY_NOTE, "timing", line,
                 "The GPU was still at work here after %s, so that work is not replayed: it has the time of "
                 "its one run.",
                 duration(PATIENCE_MS).text);
    }
    ops->bench->was_kept_waiting = false;
    return ops_settle(ops, line, ops->device->sync(ops->device), "Waiting") == cudaSuccess;
}

void replay_discard(Ops *ops, Snapshot *snapshot)
{
    if (snapshot && is_busy(ops))
        g_ptr_array_add(ops->bench->discarded, snapshot);
    else if (snapshot)
        snapshot_free(snapshot);
}

Snapshot *replay_snapshot(Ops *ops, int line)
{
    Bench *bench = ops->bench;
    if (!becomes_idle(ops, line))
        return NULL;
    g_ptr_array_set_size(bench->discarded, 0);
    // A kernel may follow pointers that it finds in memory, so every buffer counts.
    g_autoptr(GArray) regions = g_array_copy(bench->variables);
    g_autoptr(GPtrArray) allocations = ops_allocations(ops);
    EACH (Allocation, allocation, allocations)
        if (allocation->bytes && !(allocation->is_borrowed && allocation->kind == MEMORY_DEVICE))
            g_array_append_vals(regions, &(Region){allocation->address, allocation->bytes}, 1);
    Snapshot *snapshot = snapshot_take(&bench->instruments, regions);
    if (!snapshot)
        ops_find(ops, SEVERITY_WARNING, "timing", line,
                 "There is no room for the copies of the buffers that replays need, so this has the time of "
                 "its one run. Make the buffers smaller.");
    return snapshot;
}

// Returns the descriptor to give unmute.
static int mute(void)
{
    fflush(stdout);
    int kept = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): given -1, it only fails
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
    return kept;
}

static void unmute(int kept)
{
    fflush(stdout);
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): given -1, it only fails
    dup2(kept, STDOUT_FILENO);
    close(kept);
}

static void wake(Ops *ops)
{
    static Ceiling ceiling; // the GPU's, so it outlasts the run
    Bench *bench = ops->bench;
    bench->is_awake = true;
    instruments_wake(&bench->instruments);
    if (bench->is_quick)
        return;
    Ceiling now = instruments_ceiling(&bench->instruments);
    ceiling = (Ceiling){MAX(ceiling.gb_per_s, now.gb_per_s), MAX(ceiling.gflop_per_s, now.gflop_per_s)};
    ops_lock_news(ops)->ceiling = ceiling;
    ops_unlock_news(ops);
}

static void warn_of_disturbance(Ops *ops, const Timing *timing, const GArray *samples, Pulse before,
                                Pulse after)
{
    const double crowded_ms = 0.3, clock_change = 0.05, slow_clock = 0.6, drift = 0.05,
                 least_drift_ms = 0.0003;
    enum { FEWEST_TO_SEE_DRIFT = 10 };
    guint half = samples->len / 2;
    double early = samples_median(samples, 0, MAX(half, 1)),
           late = samples_median(samples, half, samples->len);
    if (MAX(before.waited_ms, after.waited_ms) > crowded_ms)
        ops_find(ops, SEVERITY_WARNING, "timing", 0,
                 "Something else is using this GPU: work has to wait for its turn, and long kernels are "
                 "interrupted. Times may be too long; `nvidia-smi` shows who else is there.");
    else if (fabs(after.sm_mhz - before.sm_mhz) > clock_change * before.sm_mhz)
        ops_find(ops, SEVERITY_WARNING, "timing", timing->line,
                 "The GPU's clock went from %.0f to %.0f MHz while %s was timed. Time it again.",
                 before.sm_mhz, after.sm_mhz, timing->label);
    else if (after.sm_mhz < slow_clock * after.peak_mhz)
        ops_find(ops, SEVERITY_WARNING, "timing", 0,
                 "The GPU runs far below its %.0f MHz, so times are long. It may be hot, short of power, or "
                 "saving a battery.",
                 after.peak_mhz);
    else if (samples->len >= FEWEST_TO_SEE_DRIFT && fabs(late - early) > MAX(drift * early, least_drift_ms))
        ops_find(ops, SEVERITY_WARNING, "timing", timing->line,
                 "%s went from %s to %s while it was timed. Time it again.", timing->label,
                 duration(early).text, duration(late).text);
}

static cudaError_t measure(Ops *ops, Entry *entry, Sampling sampling, double *ms)
{
    Instruments *instruments = sampling.instruments;
    Timing *timing = entry->timing;
    g_autoptr(GArray) warm = samples_new(), cold = samples_new();
    bool is_watched = sampling.effort != EFFORT_REPEAT, were_held = true;
    Pulse pulse = is_watched ? instruments_pulse(instruments) : (Pulse){};
    cudaError_t status = sample(&sampling, warm, &were_held);
    if (status != cudaSuccess)
        return status;
    if (is_watched) {
        warn_of_disturbance(ops, timing, warm, pulse, instruments_pulse(instruments));
        timing->sm_mhz = round(pulse.sm_mhz);
    }
    *ms = samples_median(warm, 0, warm->len);
    spread_add(&timing->warm, warm);
    timing->replayed++;
    if (!were_held)
        ops_find(ops, SEVERITY_WARNING, "timing", 0,
                 "Streams cannot be held back here, as under CUDA_LAUNCH_BLOCKING or a profiler, so times "
                 "include some microseconds of the host's.");
    sampling.is_cold = true;
    if (ops->bench->is_quick || !instruments_can_flush(instruments) ||
        (status = sample(&sampling, cold, &were_held)))
        return status;
    spread_add(&timing->cold, cold);
    entry->cold_repeats++;
    return cudaSuccess;
}

double replay(Ops *ops, Entry *entry, Tape *tape, int from, int to, Snapshot *before)
{
    Bench *bench = ops->bench;
    int line = entry->timing->line;
    g_autoptr(Snapshot) after = replay_snapshot(ops, line);
    if (!after)
        return 0;
    g_mutex_lock(&ops->lock);
    timeline_collect(ops);
    g_mutex_unlock(&ops->lock);
    const char *doing = ops->doing;
    int doing_line = ops->doing_line;
    ops_doing(ops, line, "the replays");
    if (!bench->is_awake)
        wake(ops);
    bench->last_replay = ops->order.history->len;
    Effort effort = entry->timing->replayed ? EFFORT_REPEAT : bench->is_quick ? EFFORT_QUICK : EFFORT_FULL;
    Sampling sampling = {&bench->instruments, tape, from, to, before, effort, .deadline = bench->deadline};
    double ms = 0;
    int output = mute();
    cudaError_t status = snapshot_narrow(before, after);
    if (!status && !(status = measure(ops, entry, sampling, &ms)) && !(status = snapshot_restore(after)))
        status = ops->device->sync(ops->device);
    unmute(output);
    ops_doing(ops, doing_line, doing);
    return ops_settle(ops, line, status, "Replaying this") == cudaSuccess ? ms : 0;
}
