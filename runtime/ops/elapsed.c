// The time between two events, and whether it measures what its author thinks.
#include "runtime/ops/state.h"
#include "runtime/report/wording.h"

// Less idle time than this may be the launch's own, or the machine's being busy.
enum { NOTICEABLE_IDLE_MS = 25, LONGEST_SPAN_EXAMINED = 20000 };

static void examine(Ops *ops, int line, const Event *from, const Event *to, double ms)
{
    if (ops->has_unseen_work || to->issued_before < from->issued_before ||
        ops->operation_count > MAX_TIMED_OPERATIONS ||
        to->issued_before - from->issued_before > LONGEST_SPAN_EXAMINED)
        return;
    const Issued *missed = NULL;
    bool encloses_work = false;
    double busy = 0;
    g_mutex_lock(&ops->lock);
    for (guint i = from->issued_before; i < to->issued_before; i++) {
        const Issued *issued = &g_array_index(ops->order.history, Issued, i);
        bool enclosed = clock_covers(to->clock, issued);
        encloses_work = encloses_work || enclosed;
        missed = enclosed || missed ? missed : issued;
        // One that is not collected yet may have taken any time.
        busy += issued->ms > 0 ? issued->ms : ms;
    }
    g_mutex_unlock(&ops->lock);
    // Such as a wait for an event behind earlier work.
    for (guint i = from->issued_before; i-- > 0 && from->issued_before - i < LONGEST_SPAN_EXAMINED;) {
        const Issued *issued = &g_array_index(ops->order.history, Issued, i);
        if (!clock_covers(from->clock, issued) && clock_covers(to->clock, issued))
            return;
        if (clock_covers(from->clock, issued) && ops->order.all->len == 1)
            break;
    }

    g_autoptr(GPtrArray) findings = findings_new();
    if (missed && !encloses_work)
        finding_relate(finding_add(findings, SEVERITY_WARNING, "timing", line,
                                   "This time holds none of the work: %s is recorded on stream %s, which "
                                   "does not wait for %s on "
                                   "stream %s (line %d). Record both events on %s.",
                                   to->name, to->stream_name, missed->label, missed->stream_name,
                                   missed->line, missed->stream_name),
                       missed->line);
    else if (!encloses_work)
        finding_add(findings, SEVERITY_NOTE, "timing", line,
                    "No work is issued between %s and %s, so this is the host's time, not the "
                    "device's. To time a kernel, launch it between the two records.",
                    from->name, to->name);
    else if (ms - busy > NOTICEABLE_IDLE_MS && busy < ms / 10)
        finding_add(findings, SEVERITY_WARNING, "timing", line,
                    "The device worked for only %s of this %s. The rest is the host's own time "
                    "before it recorded %s. Record %s straight after the work.",
                    duration(busy).text, duration(ms).text, to->name, to->name);
    EACH (Finding, finding, findings) {
        finding_relate(finding, from->line);
        finding_relate(finding, to->line);
    }
    ops_report(ops, findings);
}

cudaError_t ops_elapsed(Ops *ops, int line, const Event *from, const Event *to, double *ms)
{
    cudaError_t status = ops->device->elapsed(ops->device, from->handle, to->handle, ms);
    if (ops_settle(ops, line, status, "Reading the time between these events") != cudaSuccess)
        return status;
    ops->is_in_span = false;
    bench_elapsed(ops, line, from, to, ms);
    examine(ops, line, from, to, *ms);
    if (ops->elapsed_count++ >= MAX_TIMED_OPERATIONS)
        return cudaSuccess;
    Elapsed *elapsed = elapsed_new();
    *elapsed = (Elapsed){line, *ms, g_strdup(from->name), g_strdup(to->name)};
    g_ptr_array_add(ops_lock_news(ops)->elapsed, elapsed);
    ops_unlock_news(ops);
    return cudaSuccess;
}
