#include "runtime/engine/passes.h"

#include <sys/resource.h>
#include <sys/wait.h>

#include "runtime/engine/child.h"
#include "runtime/engine/compilers.h"
#include "runtime/engine/confine.h"
#include "runtime/report/wording.h"

// Steady typing starts no pass. A worker that overstays is in work that its deadline does not reach.
enum { PAUSE_MILLISECONDS = 150, BUDGET_MILLISECONDS = 2000, OVERSTAY_MILLISECONDS = 1500 };
enum { MOST_BUFFER_BYTES = 512 << 20 };

typedef struct {
    Channel *client;
    int64_t id;
    Build *build;
    Target target;
    Report *done; // held back until the end, or NULL
    GPtrArray *told;
    Pass pass; // PASS_NONE once they have ended; the build is kept, for a warp to be followed in
    bool is_counted;
    WarpChoice warp;
    int64_t traced; // the serial of the last choice that was answered
    Child worker;
    guint pause, time_limit;
} Passes;

static Passes *passes;

static Pass first_pass(Build *build)
{
    const Request *request = build_request(build);
    // For GB/s and FLOP/s. A program's host code is not run a second time for those.
    if (request->bench && !request->checks_after)
        return request->is_sweep_point || build_is_on_cpu(build) || build_report(build)->is_program
                   ? PASS_NONE
                   : PASS_COUNT;
    bool in_background = request->checks_after && !build_report(build)->is_program &&
                         (request->action == ACTION_RUN || request->action == ACTION_LIVE);
    return request->action == ACTION_CHECK ? PASS_COUNT : in_background ? PASS_CHECK : PASS_NONE;
}

bool passes_follow(Build *build)
{
    return first_pass(build) != PASS_NONE;
}

static void send_news(const Report *news)
{
    channel_send(passes->client, message_new("news", passes->id, &report_type, news));
}

static void stop_worker(void)
{
    child_kill(&passes->worker);
    g_clear_handle_id(&passes->time_limit, g_source_remove);
}

static bool owes_trace(void)
{
    return passes->traced != passes->warp.serial;
}

// The client hears of each thing that it waits for, if only why there is none.
static void tell_why_not(const char *reason)
{
    g_autoptr(Report) news = report_new();
    if (passes->pass == PASS_CHECK)
        coverage_cut(&news->check, "%s", reason);
    if (passes->pass == PASS_COUNT && !passes->is_counted)
        coverage_cut(&news->counted, "%s", reason);
    if (passes->pass == PASS_COUNT && owes_trace()) {
        Tracing *tracing = tracing_new();
        tracing->choice = passes->warp;
        tracing->problem = g_strdup(reason);
        g_ptr_array_add(news->tracings, tracing);
        passes->traced = passes->warp.serial;
    }
    send_news(news);
}

// `reason` is NULL if the pass came to its end.
static void leave_pass(const char *reason)
{
    stop_worker();
    if (reason)
        tell_why_not(reason);
    passes->is_counted |= passes->pass == PASS_COUNT;
    passes->pass = !passes->is_counted || owes_trace() ? PASS_COUNT : PASS_NONE;
    if (passes->is_counted && passes->done) {
        send_news(passes->done);
        g_clear_pointer(&passes->done, report_free);
    }
}

void passes_cancel(const char *reason)
{
    if (!passes)
        return;
    g_clear_handle_id(&passes->pause, g_source_remove);
    while (reason && passes->pass != PASS_NONE)
        leave_pass(reason);
    if (reason)
        return;
    stop_worker();
    report_free(passes->done);
    g_ptr_array_unref(passes->told);
    build_free(passes->build);
    target_clear(&passes->target);
    g_clear_pointer(&passes, g_free);
}

static void next_pass(const char *reason)
{
    leave_pass(reason);
    passes_advance();
}

// The run itself has told of all else, and about the device that the user chose.
static bool is_news(const Finding *finding)
{
    static const char *const kinds[] = {
        "out-of-bounds", "misaligned", "use-after-free", "host-pointer", "uninitialized", "race", "barrier",
        "stream-order",  "no-overlap", "texture",        "assert",       "fault",         NULL};
    EACH (Finding, told, passes->told)
        if (told->line == finding->line && g_str_equal(told->kind, finding->kind))
            return false;
    return g_strv_contains(kinds, finding->kind);
}

static void pass_on(const Message *message)
{
    g_autoptr(Report) all = message_record(message, &report_type), news = report_new();
    EACH (Finding, finding, all->findings)
        if (passes->pass == PASS_CHECK && is_news(finding))
            g_ptr_array_add(news->findings, record_copy(&finding_type, finding));
    news->exit_status = findings_have_error(news->findings) ? EXIT_FINDING : EXIT_CLEAN;
    news->check = all->check;
    all->check = (Coverage){};
    bool has_counts = all->counted.state;
    if (has_counts && !passes->is_counted) {
        passes->is_counted = true;
        move_items(news->counters, all->counters);
        news->counted = all->counted;
        all->counted = (Coverage){};
    }
    EACH (Tracing, tracing, all->tracings)
        passes->traced = tracing->choice.serial;
    move_items(news->tracings, all->tracings);
    if (news->findings->len || news->check.state || has_counts)
        send_news(news);
}

static void on_death(void)
{
    int status = child_reap(&passes->worker);
    // A program that blocks the signal, as system() does for a moment, is killed by it.
    bool reached_out =
        WIFEXITED(status) ? WEXITSTATUS(status) == EXIT_REACHED_OUT : WTERMSIG(status) == SIGSYS;
    next_pass(reached_out ? "it takes a second run, in which the program would again write files, start "
                            "processes or the like"
                          : "its process came to an early end");
}

static void on_message(void *, const Message *message)
{
    if (!message)
        on_death();
    else if (message_is(message, "news"))
        pass_on(message);
    else if (message_is(message, "done"))
        next_pass(NULL);
}

static gboolean on_time_limit(void *)
{
    passes->time_limit = 0;
    next_pass("time ran out");
    return G_SOURCE_REMOVE;
}

// Longer for one who asked, unless the run has been seen not to end.
static double budget_seconds(void)
{
    const Request *request = build_request(passes->build);
    bool is_brief = request->action != ACTION_CHECK;
    EACH (Finding, told, passes->told)
        is_brief |= g_str_equal(told->kind, "timeout");
    double asked = request_seconds(request);
    return is_brief ? MIN(BUDGET_MILLISECONDS / 1000.0, asked) : asked;
}

static void start_worker(void)
{
    g_autoptr(GError) error = NULL;
    if (!child_start(&passes->worker, (ChildSetup){"worker", .handler = on_message}, &error)) {
        next_pass(error->message);
        return;
    }
    if (!passes->done)
        setpriority(PRIO_PROCESS, passes->worker.pid, LOW_PRIORITY);
    WorkerSetup setup = {passes->target.arch, .pass = passes->pass, .budget = budget_seconds(),
                         .follows_run = true, .warp = passes->warp};
    g_autoptr(GPtrArray) no_results = g_ptr_array_new();
    channel_send(passes->worker.channel, message_new("open", 0, &worker_setup_type, &setup));
    channel_send(passes->worker.channel,
                 build_job(passes->build, passes->pass == PASS_CHECK, 0, no_results, &(bool){0}));
    passes->time_limit =
        g_timeout_add((guint)MIN(setup.budget * 1000 + OVERSTAY_MILLISECONDS, G_MAXINT), on_time_limit, NULL);
}

void passes_advance(void)
{
    if (!passes || !passes->pass || passes->pause || passes->worker.channel)
        return;
    g_autofree char *too_large =
        g_strdup_printf("its buffers take more than %s", byte_size(MOST_BUFFER_BYTES).text);
    if (!architecture_named(passes->target.arch))
        next_pass("the CPU device does not know this GPU's architecture");
    else if (build_request(passes->build)->action != ACTION_CHECK &&
             build_buffer_bytes(passes->build) > MOST_BUFFER_BYTES)
        next_pass(too_large);
    else if (passes->pass != PASS_CHECK || build_advance_checked(passes->build, compilers_compile))
        start_worker();
    compilers_cancel_unwanted(false);
    compilers_lower_priority(LANE_CHECK);
}

void passes_trace(int64_t id, WarpChoice warp)
{
    if (!passes || passes->id != id)
        return;
    passes->warp = warp;
    if (passes->is_counted) { // whatever warp is being followed is no longer wanted
        stop_worker();
        passes->pass = PASS_COUNT;
    }
    passes_advance();
}

static gboolean on_pause_over(void *)
{
    passes->pause = 0;
    passes_advance();
    return G_SOURCE_REMOVE;
}

void passes_begin(Channel *client, int64_t id, Build *build, Target target, Report *done, GPtrArray *told)
{
    passes = g_new(Passes, 1);
    *passes = (Passes){client, id, build, target, .told = g_ptr_array_ref(told), .pass = first_pass(build)};
    passes->is_counted = build_request(build)->bench && build_is_on_cpu(build);
    if (passes->pass == PASS_COUNT) {
        passes->done = record_copy(&report_type, done);
        passes_advance();
        return;
    }
    done->check.state = g_strdup(COVERAGE_PENDING);
    done->counted.state = passes->is_counted ? NULL : g_strdup(COVERAGE_PENDING);
    send_news(done);
    passes->pause = g_timeout_add(PAUSE_MILLISECONDS, on_pause_over, NULL);
}
