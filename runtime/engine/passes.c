#include "runtime/engine/passes.h"

#include <sys/resource.h>

#include "runtime/engine/child.h"
#include "runtime/engine/compilers.h"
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
    Pass pass;
    Child worker;
    guint pause, time_limit;
} Passes;

static Passes *passes;

// PASS_NONE after the last.
static Pass pass_after(Build *build, Pass pass)
{
    const Request *request = build_request(build);
    bool in_background = request->checks_after && !build_report(build)->is_program &&
                         (request->action == ACTION_RUN || request->action == ACTION_LIVE);
    return pass == PASS_NONE && in_background ? PASS_CHECK : PASS_NONE;
}

static Pass first_pass(Build *build)
{
    return pass_after(build, build_request(build)->action == ACTION_CHECK ? PASS_CHECK : PASS_NONE);
}

bool passes_follow(Build *build)
{
    return first_pass(build) != PASS_NONE;
}

static void send_news(const Report *news)
{
    channel_send(passes->client, message_new("news", passes->id, &report_type, news));
}

static void end_pass(const char *reason)
{
    child_kill(&passes->worker);
    g_clear_handle_id(&passes->time_limit, g_source_remove);
    if (!reason || passes->pass != PASS_CHECK)
        return;
    g_autoptr(Report) news = report_new();
    coverage_cut(&news->check, "%s", reason);
    send_news(news);
}

void passes_cancel(const char *reason)
{
    if (!passes)
        return;
    end_pass(reason);
    if (passes->done)
        send_news(passes->done);
    g_clear_handle_id(&passes->pause, g_source_remove);
    report_free(passes->done);
    g_ptr_array_unref(passes->told);
    build_free(passes->build);
    target_clear(&passes->target);
    g_clear_pointer(&passes, g_free);
}

static void next_pass(const char *reason)
{
    end_pass(reason);
    passes->pass = pass_after(passes->build, passes->pass);
    if (passes->pass == PASS_NONE)
        passes_cancel(NULL);
    else
        passes_advance();
}

// The run itself has told of all else, and about the device that the user chose.
static bool is_news(const Finding *finding)
{
    static const char *const kinds[] = {
        "out-of-bounds", "misaligned", "use-after-free", "host-pointer", "uninitialized",
        "race",          "barrier",    "stream-order",   "no-overlap",   "texture",
        "assert",        "trap",       "stack-overflow", "bad-call",     NULL};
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
    all->check = (Coverage){0};
    if (news->findings->len || news->check.state)
        send_news(news);
}

static void on_message(void *data G_GNUC_UNUSED, const Message *message)
{
    if (!message)
        next_pass("the process that checks came to an early end");
    else if (message_is(message, "news"))
        pass_on(message);
    else if (message_is(message, "done"))
        next_pass(NULL);
}

static gboolean on_time_limit(void *data G_GNUC_UNUSED)
{
    passes->time_limit = 0;
    next_pass("time ran out");
    return G_SOURCE_REMOVE;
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
    WorkerSetup setup = {passes->target.arch, .pass = passes->pass, .budget = BUDGET_MILLISECONDS / 1000.0,
                         .follows_run = true};
    g_autoptr(GPtrArray) no_results = g_ptr_array_new();
    channel_send(passes->worker.channel, message_new("open", 0, &worker_setup_type, &setup));
    channel_send(passes->worker.channel,
                 build_job(passes->build, passes->pass == PASS_CHECK, 0, no_results, &(bool){0}));
    passes->time_limit = g_timeout_add(BUDGET_MILLISECONDS + OVERSTAY_MILLISECONDS, on_time_limit, NULL);
}

void passes_advance(void)
{
    if (!passes || passes->pause || passes->worker.channel)
        return;
    g_autofree char *too_large =
        g_strdup_printf("its buffers take more than %s", byte_size(MOST_BUFFER_BYTES).text);
    if (!architecture_named(passes->target.arch))
        next_pass("the CPU device does not know this GPU's architecture");
    else if (build_buffer_bytes(passes->build) > MOST_BUFFER_BYTES)
        next_pass(too_large);
    else if (passes->pass != PASS_CHECK || build_advance_checked(passes->build, compilers_compile))
        start_worker();
    compilers_cancel_unwanted(false);
}

static gboolean on_pause_over(void *data G_GNUC_UNUSED)
{
    passes->pause = 0;
    passes_advance();
    return G_SOURCE_REMOVE;
}

void passes_begin(Channel *client, int64_t id, Build *build, Target target, Report *done, GPtrArray *told)
{
    passes = g_new(Passes, 1);
    *passes = (Passes){client, id, build, target, .told = g_ptr_array_ref(told), .pass = first_pass(build)};
    if (build_request(build)->action == ACTION_CHECK) {
        passes->done = record_copy(&report_type, done);
        passes_advance();
        return;
    }
    if (passes->pass == PASS_CHECK)
        done->check.state = g_strdup(COVERAGE_PENDING);
    send_news(done);
    passes->pause = g_timeout_add(PAUSE_MILLISECONDS, on_pause_over, NULL);
}
