#include "tui/screen/history.h"

enum { MOST_RUNS = 200, MOST_BYTES = 128 << 20, BYTES_AN_OPERATION = 400 };

static void past_run_free(PastRun *run)
{
    g_free(run->source);
    report_free(run->report);
    g_free(run);
}

History *history_new(void)
{
    History history = {.runs = g_ptr_array_new_with_free_func((GDestroyNotify)past_run_free)};
    return g_memdup2(&history, sizeof history);
}

void history_free(History *history)
{
    g_ptr_array_unref(history->runs);
    g_free(history);
}

static void share(GPtrArray **list, GPtrArray *other)
{
    g_ptr_array_unref(*list);
    *list = g_ptr_array_ref(other);
}

// A finished report never changes, so its lists need no copying.
static Report *essentials(const Report *report)
{
    Report *kept = report_new();
    kept->device.kind = g_strdup(report->device.kind);
    kept->device.name = g_strdup(report->device.name);
    kept->exit_status = report->exit_status;
    share(&kept->kernels, report->kernels);
    share(&kept->launches, report->launches);
    share(&kept->timeline, report->timeline);
    share(&kept->elapsed, report->elapsed);
    share(&kept->buffers, report->buffers);
    share(&kept->timings, report->timings);
    share(&kept->counters, report->counters);
    return kept;
}

static void forget_oldest(History *history)
{
    size_t bytes = 0;
    for (guint i = history->runs->len, newer = 0; i-- > 0; newer++) {
        const PastRun *run = history->runs->pdata[i];
        bytes += strlen(run->source) + (size_t)run->report->timeline->len * BYTES_AN_OPERATION;
        if (run != history->pinned && newer > 1 && (newer >= MOST_RUNS || bytes > MOST_BYTES))
            g_ptr_array_remove_index(history->runs, i);
    }
}

const PastRun *history_newest(const History *history)
{
    return history->runs->len ? history->runs->pdata[history->runs->len - 1] : NULL;
}

bool history_add(History *history, const char *source, const Report *report)
{
    PastRun *newest = (PastRun *)history_newest(history);
    bool is_repeat = newest && g_str_equal(newest->source, source);
    if (is_repeat && newest->report->timings->len && !report->timings->len)
        return false;
    // A bench of a pinned source says more than its single run did, so it takes the pin over.
    if (is_repeat && (newest != history->pinned || (report->timings->len && !newest->report->timings->len))) {
        report_free(newest->report);
        newest->report = essentials(report);
        return true;
    }
    PastRun run = {++history->count, g_strdup(source), essentials(report)};
    g_ptr_array_add(history->runs, g_memdup2(&run, sizeof run));
    forget_oldest(history);
    return true;
}

const PastRun *history_baseline(const History *history, bool benched)
{
    for (guint i = history->pinned ? 0 : history->runs->len; i-- > 0;) {
        const PastRun *run = history->runs->pdata[i];
        if (!g_str_equal(run->source, history_newest(history)->source) &&
            (!benched || run->report->timings->len))
            return run;
    }
    return history->pinned;
}
