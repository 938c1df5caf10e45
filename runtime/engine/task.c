// Whatever happens, `advance` looks at where the request stands and takes it as far as it can go.
#include "runtime/engine/task.h"

#include "runtime/engine/compilers.h"
#include "runtime/engine/kept.h"
#include "runtime/engine/passes.h"
#include "runtime/engine/sweeper.h"
#include "runtime/engine/target.h"
#include "runtime/engine/workers.h"
#include "runtime/report/wording.h"

enum { CPU_TIMEOUT_FACTOR = 6, COMPILE_TIMEOUT_FACTOR = 6, SHORTEST_COMPILE_LIMIT_SECONDS = 5 };

// The rest is for a check that runs out of time to tell what it found.
constexpr double CHECK_SHARE_OF_LIMIT = 0.8;

typedef struct {
    int64_t id;
    Build *build;
    Target target;
    Stage stage;
    Message *job;
    bool worker_is_reusable, has_error, has_status;
    int64_t printed_lines, printf_room, doubtful_lines;
    int64_t began; // this stage, in microseconds
    guint time_limit;
    Report *latest;  // the last news, for what the run was doing
    GPtrArray *told; // of Finding: the run's
    bool is_checked; // the checkers have said how much they saw
} Task;

static struct {
    Channel *client;
    Task *task; // NULL when all is done
} engine;

static void task_free(Task *task)
{
    g_clear_handle_id(&task->time_limit, g_source_remove);
    g_clear_pointer(&task->job, message_free);
    report_free(task->latest);
    target_clear(&task->target);
    g_clear_pointer(&task->build, build_free);
    g_ptr_array_unref(task->told);
    g_free(task);
}

static void send_to_client(int64_t id, const Report *news)
{
    channel_send(engine.client, message_new("news", id, &report_type, news));
}

static void send_news(const Report *news)
{
    engine.task->has_status |= news->exit_status != EXIT_CLEAN;
    engine.task->has_error |= findings_have_error(news->findings) || news->program_status != 0;
    if (sweeper_is_active())
        sweeper_take(news);
    else
        send_to_client(engine.task->id, news);
}

static double stage_milliseconds(void)
{
    return (double)(g_get_monotonic_time() - engine.task->began) / 1000;
}

// A run that the user stopped, or whose worker died, is followed by no passes.
static void finish_with(Report *news, bool may_be_followed)
{
    Task *task = engine.task;
    if (task->stage == STAGE_RUNNING && task->target.worker.pass && !task->is_checked)
        coverage_cut(&news->check, "the run did not come to its end");
    if (engine.task->stage == STAGE_RUNNING)
        news->run_ms = stage_milliseconds();
    if (!news->exit_status && !engine.task->has_status &&
        (engine.task->has_error || findings_have_error(news->findings)))
        news->exit_status = EXIT_FINDING;
    news->stage = STAGE_DONE;
    if (may_be_followed && passes_follow(task->build)) {
        passes_begin(engine.client, task->id, g_steal_pointer(&task->build), task->target, news, task->told);
        task->target = (Target){};
    } else {
        send_news(news);
    }
    g_clear_pointer(&engine.task, task_free);
}

static void finish(Report *news)
{
    finish_with(news, false);
}

static void fail_with(const char *kind, int line, const char *message, bool may_be_followed)
{
    if (!engine.task)
        return;
    g_autoptr(Report) news = report_new();
    finding_add(news->findings, SEVERITY_ERROR, kind, line, "%s", message);
    if (engine.task->stage == STAGE_COMPILING)
        news->exit_status = g_str_equal(kind, "missing") ? EXIT_MISSING : EXIT_USAGE;
    finish_with(news, may_be_followed);
}

static void fail(const char *kind, int line, const char *message)
{
    fail_with(kind, line, message, false);
}

static double run_limit_seconds(const Task *task)
{
    const Request *request = build_request(task->build);
    return request_seconds(request) *
           (task->target.worker.cpu_arch && request->timeout <= 0 ? CPU_TIMEOUT_FACTOR : 1);
}

static void stop_run(bool by_user)
{
    workers_abandon_run(true);
    const Report *latest = engine.task->latest;
    g_autofree char *message =
        g_strdup_printf(by_user ? "The run was stopped after %s%s%s."
                                : "The run was stopped at its limit of %s%s%s. Look for a loop that never "
                                  "ends, or allow longer with --timeout.",
                        duration(by_user ? stage_milliseconds() : run_limit_seconds(engine.task) * 1000).text,
                        latest && latest->activity ? ", in the middle of " : "",
                        latest && latest->activity ? latest->activity : "");
    // A GPU hangs where a check tells of a deadlock.
    fail_with("timeout", latest ? latest->activity_line : 0, message,
              !by_user && !engine.task->target.worker.cpu_arch);
}

static gboolean on_time_limit(void *)
{
    engine.task->time_limit = 0;
    stop_run(false);
    return G_SOURCE_REMOVE;
}

// Returns whether there is a target to build for.
static bool choose_target(Task *task)
{
    const Request *request = build_request(task->build);
    int gpu_number = target_gpu_wanted(request);
    const WorkerState *gpu =
        gpu_number < 0 ? NULL
                       : workers_gpu(gpu_number, request->once && (request->action == ACTION_INFO ||
                                                                   request->action == ACTION_EXPORT));
    const CompilerHello *compiler = compilers_hello();
    if (!engine.task || !compiler)
        return false;
    if (gpu_number >= 0 && !gpu) {
        compilers_warm_up();
        return false;
    }
    g_autoptr(Report) news = report_new();
    // A check is about the code that the user's GPU has been running.
    g_autofree char *in_use = g_strdup_printf("sm_%d", workers_gpu_architecture());
    const char *arch = build_arch(task->build);
    if (!arch && request->action == ACTION_CHECK && architecture_named(in_use))
        arch = in_use;
    task->target = target_choose(request, arch, compiler, gpu, news);
    if (!task->target.architecture) {
        finish(news);
        return false;
    }
    sweeper_aim(&task->target);
    send_news(news);
    return true;
}

// Returns whether there is a job to run.
static bool build(Task *task)
{
    bool checks = build_request(task->build)->action == ACTION_CHECK;
    bool is_built = build_advance(task->build, task->target.architecture, task->target.arch,
                                  task->target.worker.cpu_arch, compilers_compile);
    compilers_cancel_unwanted(false);
    if (!engine.task || !is_built)
        return false;
    Report *report = build_report(task->build);
    report->compile_ms = compilers_were_needed() ? stage_milliseconds() : 0;
    report->stage = task->stage = STAGE_COMPILED;
    task->job = build_job(task->build, checks, kept_next_half(), kept_buffers(), &task->worker_is_reusable);
    if (checks) {
        task->target.worker.pass = PASS_CHECK;
        task->target.worker.budget = run_limit_seconds(task) * CHECK_SHARE_OF_LIMIT;
    }
    if (!task->job) {
        finish(report);
        return false;
    }
    return true;
}

static void start_over(Task *task);

static void start_run(Task *task, bool just_built)
{
    const Request *request = build_request(task->build);
    // The GPU answered its probe, but would not give a context after all.
    if (!task->target.worker.cpu_arch && workers_gpu(task->target.worker.gpu, false)->problem) {
        start_over(task);
        return;
    }
    bool started = workers_run(&task->target.worker, &task->job, task->worker_is_reusable, !request->once);
    if (!engine.task)
        return;
    // The worker goes first, so that it runs while the report is written.
    if (just_built)
        send_news(build_report(task->build));
    if (!started)
        return;
    task->stage = STAGE_RUNNING;
    task->began = g_get_monotonic_time();
    task->time_limit =
        g_timeout_add((guint)MIN(run_limit_seconds(task) * 1000, G_MAXINT), on_time_limit, NULL);
    g_autoptr(Report) news = report_new();
    news->stage = STAGE_RUNNING;
    news->ran = true;
    send_news(news);
}

static void advance(void)
{
    sweeper_advance();
    passes_advance();
    Task *task = engine.task;
    if (!task || task->stage == STAGE_RUNNING || (!task->target.architecture && !choose_target(task)))
        return;
    bool just_built = task->stage == STAGE_COMPILING;
    if (!just_built || build(task))
        start_run(task, just_built);
}

static void drop_task(void)
{
    passes_cancel(NULL);
    workers_abandon_run(false);
    g_clear_pointer(&engine.task, task_free);
}

static void begin(int64_t id, Request *request)
{
    drop_task();
    if (request->action == ACTION_SWEEP) {
        sweeper_begin(id, request, (SweeperEvents){begin, send_to_client});
        return;
    }
    request->source = request->source ? request->source : g_strdup("");
    compilers_begin_request(
        MAX(request_seconds(request) * COMPILE_TIMEOUT_FACTOR, SHORTEST_COMPILE_LIMIT_SECONDS));
    engine.task = g_new0(Task, 1);
    engine.task->id = id;
    engine.task->told = findings_new();
    engine.task->began = g_get_monotonic_time();
    engine.task->build = build_new(request);
    advance();
}

static void start_over(Task *task)
{
    if (!sweeper_is_active())
        channel_send(engine.client, message_new("restart", task->id, NULL, NULL));
    begin(task->id, record_copy(&request_type, build_request(task->build)));
}

static void on_compiler_failed(const char *kind, const char *message)
{
    if (engine.task && engine.task->stage == STAGE_COMPILING)
        fail(kind, 0, message);
    else
        passes_cancel("the compiler failed on the code for the checkers");
}

static void on_worker_news(const Message *message, const Output *output)
{
    Task *task = engine.task;
    report_free(task->latest);
    task->latest = message_record(message, &report_type);
    EACH (Finding, finding, task->latest->findings)
        if (g_str_equal(finding->kind, "assert"))
            output_explain_assert(output, build_source_name(task->build), finding);
    EACH (Finding, finding, task->latest->findings)
        g_ptr_array_add(task->told, record_copy(&finding_type, finding));
    task->printf_room = MAX(task->printf_room, task->latest->printf_room);
    task->doubtful_lines = MAX(task->doubtful_lines, task->latest->doubtful_lines);
    task->is_checked |= task->latest->check.state != NULL;
    send_news(task->latest);
}

static void watch_gpu_printf(Task *task, const char *text, GPtrArray *findings)
{
    for (const char *at = text; task->doubtful_lines && (at = strchr(at, '\n')); at++)
        if (++task->printed_lines == task->doubtful_lines)
            finding_add(findings, SEVERITY_WARNING, "limit", 0,
                        "Lines may be missing. The GPU holds %s printf calls between two waits, and drops "
                        "some past that. "
                        "Print less at a time%s, or use --device cpu, which keeps them all.",
                        grouped(task->printf_room).text,
                        build_report(task->build)->is_program
                            ? ", raise cudaLimitPrintfFifoSize before the first launch"
                            : "");
}

static void on_printed(const char *text, bool is_error, bool is_cut)
{
    // A plan's kernels write there only for failed asserts, which become findings.
    if (is_error && !build_report(engine.task->build)->is_program)
        return;
    g_autoptr(Report) news = report_new();
    g_string_append(is_error ? news->errors : news->output, text);
    if (!is_error)
        watch_gpu_printf(engine.task, text, news->findings);
    if (is_cut)
        finding_add(news->findings, SEVERITY_WARNING, "limit", 0,
                    "The output is cut here, at %s. Print less, or from fewer threads.",
                    byte_size(MAX_OUTPUT_BYTES).text);
    send_news(news);
}

static void on_run_done(RunOutcome *outcome)
{
    if (outcome->needs_new_worker) {
        start_over(engine.task);
        return;
    }
    g_autoptr(Report) news = report_new();
    bool has_results = outcome->has_results && !sweeper_is_active();
    bool is_on_screen = build_request(engine.task->build)->checks_after;
    finish_with(news, true);
    if (has_results)
        kept_adopt(outcome->kept);
    if (is_on_screen)
        compilers_expect_programs();
}

static void on_worker_died(const char *cause)
{
    const Report *latest = engine.task ? engine.task->latest : NULL;
    g_autofree char *message =
        g_strdup_printf("The process that runs the kernels %s. The next run gets a new one.", cause);
    fail("host-crash", latest ? latest->activity_line : 0, message);
}

void task_init(Channel *client)
{
    engine.client = client;
    compilers_init((CompilerEvents){advance, on_compiler_failed});
    workers_init((WorkerEvents){advance, on_worker_news, on_printed, on_run_done, on_worker_died},
                 kept_open());
}

void task_begin(int64_t id, Request *request)
{
    workers_expect_run();
    if (request->action == ACTION_RUN)
        workers_forget_refusal();
    sweeper_drop();
    begin(id, request);
}

void task_refuse(int64_t id, const char *message)
{
    sweeper_drop();
    drop_task();
    g_autoptr(Report) news = report_new();
    finding_add(news->findings, SEVERITY_ERROR, "missing", 0, "%s", message);
    news->exit_status = EXIT_MISSING;
    news->stage = STAGE_DONE;
    send_to_client(id, news);
}

void task_stop(void)
{
    sweeper_stop();
    if (!engine.task) {
        passes_cancel("it was stopped");
    } else if (engine.task->stage == STAGE_RUNNING) {
        stop_run(true);
    } else {
        compilers_begin_request(0);
        compilers_cancel_unwanted(true);
        fail("timeout", 0,
             engine.task->stage == STAGE_COMPILING ? "The compile was stopped."
                                                   : "The run was stopped before it began.");
    }
}
