#include "runtime/engine/sweeper.h"

#include "runtime/engine/compilers.h"
#include "runtime/report/wording.h"
#include "runtime/source/axes.h"

// Well within what the cache keeps in memory.
enum { POINTS_AHEAD = 16 };

static struct {
    SweeperEvents events;
    int64_t id;
    Request *request; // NULL if there is no sweep
    GPtrArray *points;
    guint next;     // the point that is running, or is to
    Report *report; // of that point, while it runs
    Architecture *architecture;
    char *arch;
    bool on_cpu;
    GPtrArray *ahead;  // for each point looked at so far: its Build while that is unfinished, else NULL
    GHashTable *asked; // keys of compiles. One that fails to come is left for the point itself to explain.
    GHashTable *said;  // messages of findings that were passed on
    Report *first_failure;
    bool is_stopping, any_passed, any_checked;
    gint64 began;
    guint idle;
} sweep;

static void free_if_there(void *build)
{
    if (build)
        build_free(build);
}

void sweeper_drop(void)
{
    if (!sweep.request)
        return;
    g_clear_handle_id(&sweep.idle, g_source_remove);
    g_clear_pointer(&sweep.points, g_ptr_array_unref);
    g_ptr_array_unref(sweep.ahead);
    g_hash_table_unref(sweep.asked);
    g_hash_table_unref(sweep.said);
    report_free(sweep.report);
    report_free(sweep.first_failure);
    architecture_free(sweep.architecture);
    g_free(sweep.arch);
    request_free(sweep.request);
    memset(&sweep, 0, sizeof sweep);
    compilers_end_ahead();
}

bool sweeper_is_active(void)
{
    return sweep.request;
}

static void finish(Report *news)
{
    news->stage = STAGE_DONE;
    news->run_ms = (double)(g_get_monotonic_time() - sweep.began) / 1000;
    sweep.events.send(sweep.id, news);
    sweeper_drop();
}

static void pass_on(Report *news, const Finding *finding)
{
    if (g_hash_table_add(sweep.said, g_strdup(finding->message)))
        g_ptr_array_add(news->findings, record_copy(&finding_type, finding));
}

static void conclude(void)
{
    g_autoptr(Report) news = report_new();
    if (sweep.next < sweep.points->len) {
        finding_add(news->findings, SEVERITY_NOTE, "timeout", 0, "The sweep was stopped after %u of %s.",
                    sweep.next, counted(sweep.points->len, "point").text);
    } else if (!sweep.any_passed) {
        news->exit_status = MAX(sweep.first_failure->exit_status, EXIT_FINDING);
        EACH (Finding, finding, sweep.first_failure->findings)
            pass_on(news, finding);
    }
    if (sweep.any_passed && !sweep.any_checked)
        finding_add(
            news->findings, SEVERITY_WARNING, "expect", 0,
            "Nothing checks the results, so a point may be fast because it does less or is wrong. Add "
            "an `expect` line, or have the program fail on a wrong result.");
    finish(news);
}

static Compiled *compile_ahead(Lane lane, const CompileJob *job, const char *key, bool lasting)
{
    Compiled *compiled = cache_find(key, job->name);
    if (!compiled && lasting && lane != LANE_BACKGROUND && !g_hash_table_contains(sweep.asked, key) &&
        compilers_start_ahead(job, key))
        g_hash_table_add(sweep.asked, g_strdup(key));
    return compiled;
}

static void look_ahead(void)
{
    while (sweep.ahead->len < MIN(sweep.next + POINTS_AHEAD, sweep.points->len))
        g_ptr_array_add(sweep.ahead,
                        build_new(axes_request_at(sweep.request, sweep.points->pdata[sweep.ahead->len])));
    for (guint i = sweep.next; i < sweep.ahead->len; i++) {
        Build **build = (Build **)&sweep.ahead->pdata[i];
        if (*build && build_advance(*build, sweep.architecture, sweep.arch, sweep.on_cpu, compile_ahead))
            g_clear_pointer(build, build_free);
    }
}

static gboolean advance(void *)
{
    sweep.idle = 0;
    if (!sweep.report && (sweep.is_stopping || sweep.next == sweep.points->len)) {
        conclude();
        return G_SOURCE_REMOVE;
    }
    if (sweep.architecture)
        look_ahead();
    if (sweep.report || (sweep.architecture && sweep.ahead->pdata[sweep.next] && compilers_are_ahead()))
        return G_SOURCE_REMOVE;
    if (sweep.architecture)
        g_clear_pointer((Build **)&sweep.ahead->pdata[sweep.next], build_free);
    g_autoptr(Report) news = report_new();
    news->stage = STAGE_RUNNING;
    news->sweep_size = (int)sweep.points->len;
    news->activity = g_strjoinv(" ", sweep.points->pdata[sweep.next]);
    news->progress = (double)sweep.next / sweep.points->len;
    sweep.events.send(sweep.id, news);
    sweep.report = report_new();
    sweep.events.begin(sweep.id, axes_request_at(sweep.request, sweep.points->pdata[sweep.next]));
    return G_SOURCE_REMOVE;
}

void sweeper_advance(void)
{
    if (sweep.request && !sweep.idle)
        sweep.idle = g_idle_add(advance, NULL);
}

void sweeper_begin(int64_t id, Request *request, SweeperEvents events)
{
    g_autoptr(Report) news = report_new();
    request->source = request->source ? request->source : g_strdup("");
    sweep.events = events;
    sweep.id = id;
    sweep.request = request;
    sweep.points = axes_points(request, news->findings);
    sweep.ahead = g_ptr_array_new_with_free_func(free_if_there);
    sweep.asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sweep.said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sweep.began = g_get_monotonic_time();
    sweeper_advance();
    news->exit_status = EXIT_USAGE;
    if (!sweep.points)
        finish(news);
}

void sweeper_aim(const Target *target)
{
    if (!sweep.request)
        return;
    // A point begins anew here too, if its GPU has turned out to be of no use.
    report_free(sweep.report);
    sweep.report = report_new();
    if (sweep.architecture)
        return;
    sweep.architecture = record_copy(&architecture_type, target->architecture);
    sweep.arch = g_strdup(target->arch);
    sweep.on_cpu = target->worker.cpu_arch;
    sweeper_advance();
}

void sweeper_stop(void)
{
    sweep.is_stopping = sweep.request;
    sweeper_advance();
}

static char *problem_of(const Report *report)
{
    EACH (Finding, finding, report->findings)
        if (finding_is_error(finding))
            return finding->line ? g_strdup_printf("line %d: %s", finding->line, finding->message)
                                 : g_strdup(finding->message);
    if (report->program_status)
        return g_strdup_printf("The program ended with status %d.", report->program_status);
    return report->timings->len ? NULL : g_strdup("No kernel was launched.");
}

static void note_resources(SweepPoint *point, const Report *report, const Launch *launch)
{
    point->occupancy = MIN(point->occupancy, launch->occupancy.percent);
    EACH (KernelInfo, kernel, report->kernels) {
        if (g_str_equal(kernel->name, launch->kernel)) {
            point->registers = MAX(point->registers, kernel->registers);
            point->spills = MAX(point->spills, kernel->spill_stores);
        }
    }
}

static SweepPoint *summarize(const Report *report)
{
    SweepPoint *point = sweep_point_new();
    point->settings = g_strdupv(sweep.points->pdata[sweep.next]);
    point->problem = problem_of(report);
    point->passed = !point->problem;
    point->occupancy = report->launches->len ? 100 : 0;
    EACH (Launch, launch, report->launches)
        note_resources(point, report, launch);
    EACH (Timing, timing, report->timings) {
        if (!timing_counts(report->timings, timing))
            continue;
        point->ms += timing->warm.ms;
        point->low_ms += timing->warm.low_ms;
        point->high_ms += timing->warm.high_ms;
    }
    EACH (LaunchCounts, counts, report->counters) {
        point->instructions += counts->total.instructions;
        point->transactions += counts_transactions(&counts->total);
    }
    return point;
}

// Returns whether the other points can fare any better.
static bool add_point(Report *news, Report *report)
{
    EACH (Finding, finding, report->findings) {
        bool is_hopeless = finding_is_error(finding) &&
                           (g_str_equal(finding->kind, "usage") || report->exit_status == EXIT_MISSING);
        if (is_hopeless || (g_str_equal(finding->kind, "timing") && !finding->line))
            pass_on(news, finding);
        news->exit_status = is_hopeless ? report->exit_status : news->exit_status;
    }
    if (news->exit_status)
        return false;
    SweepPoint *point = summarize(report);
    g_ptr_array_add(news->sweep, point);
    sweep.any_passed |= point->passed;
    sweep.any_checked |= report->expects->len > 0;
    if (!point->passed && !sweep.first_failure)
        sweep.first_failure = record_copy(&report_type, report);
    sweep.next++;
    return true;
}

void sweeper_take(const Report *part)
{
    record_add(&report_type, sweep.report, part);
    g_string_truncate(sweep.report->output, 0);
    if (part->stage != STAGE_DONE)
        return;
    g_autoptr(Report) report = g_steal_pointer(&sweep.report);
    g_autoptr(Report) news = report_new();
    record_add(&device_info_type, &news->device, &report->device);
    if (!sweep.is_stopping && !add_point(news, report)) {
        finish(news);
        return;
    }
    sweep.events.send(sweep.id, news);
    sweeper_advance();
}
