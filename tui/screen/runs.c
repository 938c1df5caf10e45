#include "tui/screen/runs.h"

enum { SLOW_AFTER_MS = 250, PROGRESS_INTERVAL_MS = 100 };

static void forget_page(Runs *runs)
{
    g_clear_pointer(&runs->page, page_free);
    runs->page_asked = false;
}

static void show_newest(Runs *runs)
{
    const Report *report = runs->newest;
    bool done = report->stage == STAGE_DONE;
    if (runs->is_sweeping) {
        runs->sweep = report;
        return;
    }
    if (done && report->counted.state && !coverage_is(&report->counted, COVERAGE_PENDING))
        runs->counts = report;
    if (report->tracings->len)
        runs->traced = report;
    // The run knew all that this compile does, and its launches and their findings besides.
    if (runs->repeats_program && !findings_have_error(report->findings)) {
        runs->findings = runs->limits = runs->results;
        return;
    }
    if (done || (runs->slow && report->stage >= STAGE_COMPILED))
        runs->findings = report;
    bool awaits_launches = report->is_program && !done && !runs->slow;
    if ((report->limits->len && !awaits_launches) || (done && !findings_have_error(report->findings)))
        runs->limits = report;
    if (report->ran && (done || (runs->slow && (report->output->len || report->is_program)))) {
        g_free(runs->program_source);
        runs->program_source = done && report->is_program ? g_strdup(runs->source) : NULL;
        if (runs->results && runs->results != report && runs->results->stage == STAGE_DONE &&
            runs->results->timeline->len && !runs->results->is_check)
            runs->before = runs->results;
        runs->lost_values &= runs->results == report;
        runs->results = report;
        forget_page(runs);
    }
}

static void settle(Runs *runs)
{
    runs->busy = runs->slow = false;
    g_clear_handle_id(&runs->progress_timer, g_source_remove);
}

static gboolean show_progress(void *data)
{
    Runs *runs = data;
    runs->progress_timer = 0;
    runs->slow = true;
    if (runs->newest)
        show_newest(runs);
    runs->generation++;
    runs->changed(runs->data);
    return G_SOURCE_REMOVE;
}

static void take_report(void *data, const Report *report)
{
    Runs *runs = data;
    // The client frees the report and begins another when the engine starts a request over.
    const Report **shown[] = {&runs->findings, &runs->limits, &runs->results,
                              &runs->counts,   &runs->traced, &runs->sweep};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        if (*shown[i] == runs->newest && report != runs->newest)
            *shown[i] = NULL;
    runs->newest = report;
    if (report->device.kind) {
        device_info_free(runs->device);
        runs->device = record_copy(&device_info_type, &report->device);
    }
    if (report->stage == STAGE_DONE)
        settle(runs);
    const Report *limits = runs->limits;
    show_newest(runs);
    runs->generation++;
    // The parts in between can come by the thousand, and painting each would delay the last.
    if (!runs->busy || runs->limits != limits)
        runs->changed(runs->data);
    else if (!runs->progress_timer)
        runs->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, runs);
}

static void take_page(void *data, const Page *page)
{
    Runs *runs = data;
    if (!runs->page_asked)
        return;
    forget_page(runs);
    runs->page = record_copy(&page_type, page);
    runs->changed(runs->data);
}

static void pass_on_answer(void *data, const Message *answer)
{
    Runs *runs = data;
    runs->lost_values |= !answer;
    runs->answered(runs->data, answer);
}

Runs *runs_new(void (*changed)(void *data), void *data)
{
    Runs *runs = g_new(Runs, 1);
    *runs =
        (Runs){.kept = g_ptr_array_new_with_free_func(report_type.free), .changed = changed, .data = data};
    runs->device = device_info_new();
    return runs;
}

void runs_free(Runs *runs)
{
    settle(runs);
    forget_page(runs);
    g_clear_pointer(&runs->client, client_free);
    g_ptr_array_unref(runs->kept);
    device_info_free(runs->device);
    g_free(runs->source);
    g_free(runs->program_source);
    g_free(runs);
}

static void retire_newest(Runs *runs)
{
    Report *report = runs->client ? client_take_report(runs->client) : NULL;
    if (report)
        g_ptr_array_add(runs->kept, report);
    runs->newest = NULL;
    for (guint i = runs->kept->len; i-- > 0;) {
        report = runs->kept->pdata[i];
        if (report != runs->findings && report != runs->limits && report != runs->results &&
            report != runs->before && report != runs->counts && report != runs->traced &&
            report != runs->sweep)
            g_ptr_array_remove_index_fast(runs->kept, i);
    }
    settle(runs);
    runs->page_asked = runs->warp_asked = false;
    runs->generation++;
}

// No later report replaces this one, so it must not go on promising a check that the sweep has ended.
static void end_passes(Report *report)
{
    Coverage *passes[] = {&report->check, &report->counted};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (coverage_is(passes[i], COVERAGE_PENDING))
            coverage_cut(passes[i], "a sweep began");
}

void runs_submit(Runs *runs, const Request *request)
{
    // A wait that has begun to show goes on showing, or it would blink with each key.
    bool slow = runs->slow;
    retire_newest(runs);
    runs->slow = slow;
    runs->is_sweeping = request->action == ACTION_SWEEP;
    if (runs->is_sweeping)
        EACH (Report, report, runs->kept)
            end_passes(report);
    g_free(runs->source);
    runs->source = g_strdup(request->source);
    runs->repeats_program = (request->action == ACTION_LIVE || request->action == ACTION_INFO) &&
                            g_strcmp0(runs->source, runs->program_source) == 0;
    if (!runs->client)
        runs->client = client_new((ClientHandlers){.report = take_report,
                                                   .page = take_page,
                                                   .answer = pass_on_answer,
                                                   .takes_questions = true,
                                                   .data = runs});
    runs->busy = true;
    runs->progress_timer = g_timeout_add(SLOW_AFTER_MS, show_progress, runs);
    client_submit(runs->client, request);
}

void runs_stop(Runs *runs)
{
    if (runs->busy)
        client_stop(runs->client);
}

void runs_forget(Runs *runs)
{
    runs->findings = runs->limits = runs->results = runs->before = runs->counts = runs->traced = NULL;
    runs->sweep = NULL;
    runs->repeats_program = false;
    g_clear_pointer(&runs->program_source, g_free);
    forget_page(runs);
    retire_newest(runs);
}

bool runs_is_stale(const Runs *runs, const Report *report)
{
    if (!report || report == runs->newest || (runs->repeats_program && report == runs->results))
        return false;
    if (runs->is_sweeping)
        return report != runs->findings;
    // During a short wait, it stays as the last answer left it.
    return runs->slow || !runs->busy || (report->stage == STAGE_DONE && report != runs->findings);
}

const Page *runs_page(Runs *runs, const char *buffer, int64_t first, int count)
{
    enum { MARGIN = 256 }; // so that scrolling seldom waits
    // By what was asked for: the answer may be shorter, and asking again would not lengthen it.
    if (runs->page && g_strcmp0(runs->page->buffer, buffer) == 0 && runs->page->first <= first &&
        runs->page_end >= first + count)
        return runs->page;
    if (!runs->page_asked) {
        forget_page(runs);
        runs->page_asked = true;
        runs->page_end = first + count + MARGIN;
        first = MAX(first - MARGIN, 0);
        client_ask_page(runs->client, buffer, first, (int)(runs->page_end - first));
    }
    return NULL;
}

void runs_want_trace(Runs *runs, int64_t block, int warp)
{
    const Report *report = runs->newest;
    if (!report || report->stage != STAGE_DONE || !report->counted.state ||
        (runs->warp_asked && runs->warp.block == block && runs->warp.warp == warp))
        return;
    runs->warp = (WarpChoice){runs->warp.serial + 1, block, warp};
    runs->warp_asked = true;
    client_ask_trace(runs->client, runs->warp);
}

const Tracing *runs_tracing(const Runs *runs)
{
    return runs->traced ? runs->traced->tracings->pdata[runs->traced->tracings->len - 1] : NULL;
}

bool runs_awaits_trace(const Runs *runs)
{
    return runs->warp_asked && (!runs->traced || runs_tracing(runs)->choice.serial != runs->warp.serial);
}
