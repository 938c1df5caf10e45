#include "runtime/engine/workers.h"

#include <signal.h>
#include <unistd.h>

#include "runtime/engine/child.h"

enum {
    IDLE_SECONDS = 300,
    GRACE_MILLISECONDS = 50,
    SPARE_DELAY_MILLISECONDS = 3000,
    DOZE_MILLISECONDS = 2000
};

// A spare would take memory that others on a crowded GPU need more.
constexpr int64_t FREE_MEMORY_FOR_A_SPARE = INT64_C(3) << 30;

typedef struct {
    Child child;
    Output *output;
    WorkerSetup *setup;
    bool is_ready, is_running, is_abandoned, is_reusable;
    guint doze_timer;
    bool is_dozing;
} Worker;

static struct {
    WorkerEvents events;
    int store;
    Worker *active, *spare;
    Worker *shelved[2]; // the GPU's two, while a check has the CPU device
    Worker *faulted;    // of no more use, but ending it would hold the GPU up as a new context does
    WorkerState *gpu;   // as last heard
    Message *rehearsal; // of the last plan
    int gpu_number;
    bool keep_spare;
    guint idle_timer, grace_timer, spare_timer;
} workers;

// The driver's own thread wakes ten times a second for as long as there is a context.
static gboolean doze(void *data)
{
    Worker *worker = data;
    worker->doze_timer = 0;
    worker->is_dozing = true;
    kill(worker->child.pid, SIGSTOP);
    return G_SOURCE_REMOVE;
}

static void let_doze(Worker *worker)
{
    if (!worker->setup->cpu_arch && !worker->doze_timer)
        worker->doze_timer = g_timeout_add(DOZE_MILLISECONDS, doze, worker);
}

static void wake(Worker *worker)
{
    g_clear_handle_id(&worker->doze_timer, g_source_remove);
    if (worker->is_dozing)
        kill(worker->child.pid, SIGCONT);
    worker->is_dozing = false;
}

void workers_expect_run(void)
{
    if (!workers.active || !workers.active->is_dozing)
        return;
    wake(workers.active);
    let_doze(workers.active);
}

static void send_job(Worker *worker, Message *job)
{
    wake(worker);
    channel_send(worker->child.channel, job);
}

static void worker_free(Worker *worker)
{
    g_clear_handle_id(&worker->doze_timer, g_source_remove);
    // A GPU that takes one context at a time must be rid of this one before the next is asked for.
    if (worker->child.channel && workers.gpu && workers.gpu->gpu.exclusive)
        g_free(child_cause_of_death(&worker->child));
    child_kill(&worker->child);
    g_clear_pointer(&worker->output, output_close);
    worker_setup_free(worker->setup);
    g_free(worker);
}

static void replace_active(void)
{
    g_clear_handle_id(&workers.grace_timer, g_source_remove);
    if (workers.active != workers.faulted)
        worker_free(workers.active);
    workers.active = g_steal_pointer(&workers.spare);
}

static void end_current(void)
{
    while (workers.active)
        replace_active();
}

static void unshelve(void)
{
    end_current();
    workers.active = g_steal_pointer(&workers.shelved[workers.shelved[0] ? 0 : 1]);
    workers.spare = g_steal_pointer(&workers.shelved[1]);
}

void workers_end(void)
{
    g_clear_handle_id(&workers.idle_timer, g_source_remove);
    g_clear_pointer(&workers.faulted, worker_free);
    unshelve();
    end_current();
}

static gboolean on_idle(void *)
{
    workers.idle_timer = 0;
    workers_end();
    return G_SOURCE_REMOVE;
}

static guint idle_seconds(void)
{
    guint64 seconds = IDLE_SECONDS;
    const char *asked = g_getenv("WARPBOX_IDLE_SECONDS");
    g_ascii_string_to_unsigned(asked ? asked : "", 10, 1, G_MAXINT / 1000, &seconds, NULL);
    return (guint)seconds;
}

static void expect_idleness(void)
{
    g_clear_handle_id(&workers.idle_timer, g_source_remove);
    workers.idle_timer = g_timeout_add_seconds(idle_seconds(), on_idle, NULL);
}

static void on_printed(void *data, const char *text, bool is_error, bool is_cut)
{
    const Worker *worker = data;
    if (worker->is_running && !worker->is_abandoned)
        workers.events.printed(text, is_error, is_cut);
}

static void on_message(void *data, const Message *message);

static Worker *worker_start(const WorkerSetup *setup, GError **error)
{
    Worker *worker = g_new0(Worker, 1);
    ChildSetup child = {"worker", .store = MAX(workers.store, 0), .handler = on_message, .data = worker};
    worker->setup = record_copy(&worker_setup_type, setup);
    worker->output = output_open(on_printed, worker, &child.output, &child.errors);
    if (!worker->output)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_MFILE, "too many files are open");
    else if (child_start(&worker->child, child, error))
        channel_send(worker->child.channel, message_new("open", 0, &worker_setup_type, setup));
    close(child.output);
    close(child.errors);
    if (!worker->child.channel)
        g_clear_pointer(&worker, worker_free);
    return worker;
}

static gboolean start_spare(void *)
{
    g_clear_handle_id(&workers.spare_timer, g_source_remove);
    g_clear_pointer(&workers.faulted, worker_free);
    const WorkerState *gpu = workers.gpu;
    if (workers.active && !workers.spare && !workers.active->setup->cpu_arch && gpu && !gpu->gpu.exclusive &&
        gpu->free_memory > FREE_MEMORY_FOR_A_SPARE)
        workers.spare = worker_start(&(WorkerSetup){.gpu = workers.gpu_number, .is_spare = true}, NULL);
    return G_SOURCE_REMOVE;
}

// Has the next run find a worker ready, and a spare behind it.
static void end_run(bool worker_is_spent)
{
    g_autoptr(WorkerSetup) setup = record_copy(&worker_setup_type, workers.active->setup);
    workers.active->is_running = false;
    g_clear_handle_id(&workers.grace_timer, g_source_remove);
    // Ending a context holds up loading and allocating for 50 ms, so the spare does its own first.
    if (worker_is_spent && workers.rehearsal && workers.spare && workers.spare->is_ready) {
        send_job(workers.spare, g_steal_pointer(&workers.rehearsal));
        let_doze(workers.spare);
    }
    if (worker_is_spent)
        replace_active();
    expect_idleness();
    if (setup->pass)
        unshelve();
    if (!workers.keep_spare || setup->pass)
        return;
    setup->is_spare = true;
    if (!workers.active)
        workers.active = worker_start(setup, NULL);
    // Making a context holds up every other on the GPU, and after a fault the next run is often soon.
    if (!worker_is_spent)
        start_spare(NULL);
    else if (!workers.spare_timer)
        workers.spare_timer = g_timeout_add(SPARE_DELAY_MILLISECONDS, start_spare, NULL);
}

static void refuse_gpu(const char *problem)
{
    if (!workers.gpu)
        workers.gpu = worker_state_new();
    g_free(workers.gpu->problem);
    workers.gpu->problem = g_strdup(problem);
}

// Where one that is not the active one is held.
static Worker **place_of(const Worker *worker)
{
    for (size_t i = 0; i < G_N_ELEMENTS(workers.shelved); i++)
        if (worker == workers.shelved[i])
            return &workers.shelved[i];
    return worker == workers.spare ? &workers.spare : &workers.faulted;
}

static void on_state(Worker *worker, const Message *message)
{
    g_autoptr(WorkerState) state = message_record(message, &worker_state_type);
    worker->is_ready = message_is(message, "ready") && !state->problem;
    if (worker->is_ready)
        let_doze(worker);
    if (worker != workers.active) {
        if (state->problem)
            g_clear_pointer(place_of(worker), worker_free);
        return;
    }
    if (!worker->setup->cpu_arch && !workers.gpu)
        workers.gpu = record_copy(&worker_state_type, state);
    if (!worker->setup->cpu_arch && worker->is_ready)
        workers.gpu->free_memory = state->free_memory;
    if (state->problem) {
        refuse_gpu(state->problem);
        replace_active();
    }
}

static void on_death(Worker *worker)
{
    output_drain(worker->output);
    g_autofree char *cause = child_cause_of_death(&worker->child);
    bool is_missed =
        worker->is_running ? !worker->is_abandoned : !worker->is_ready && worker->setup->cpu_arch;
    if (worker != workers.active) {
        g_clear_pointer(place_of(worker), worker_free);
        return;
    }
    if (!worker->is_ready && !worker->setup->cpu_arch) {
        g_autofree char *problem = g_strconcat("the process that opens the GPU ", cause, NULL);
        refuse_gpu(problem);
    }
    if (worker->is_running)
        end_run(true);
    else
        replace_active();
    if (is_missed)
        workers.events.died(cause);
}

static void on_message(void *data, const Message *message)
{
    Worker *worker = data;
    if (!message) {
        on_death(worker);
    } else if (message_is(message, "news")) {
        output_drain(worker->output);
        if (!worker->is_abandoned)
            workers.events.news(message, worker->output);
        return;
    } else if (message_is(message, "done")) {
        g_autoptr(RunOutcome) outcome = message_record(message, &run_outcome_type);
        output_drain(worker->output);
        if (!worker->is_abandoned)
            workers.events.done(outcome);
        let_doze(worker);
        if (outcome->is_spent && workers.spare && !workers.faulted)
            workers.faulted = worker;
        end_run(outcome->is_spent || !worker->is_reusable);
    } else {
        on_state(worker, message);
    }
    workers.events.progressed();
}

void workers_init(WorkerEvents events, int store)
{
    workers.events = events;
    workers.store = store;
}

static bool ensure_worker(const WorkerSetup *setup, GError **error)
{
    // A check's worker serves one run. One that is left over was started for a request since overtaken.
    const WorkerSetup *has = workers.active ? workers.active->setup : NULL;
    if (has ? has->pass && (has->pass != setup->pass || has->budget != setup->budget ||
                            !g_str_equal(has->cpu_arch, setup->cpu_arch))
            : true)
        unshelve();
    if (setup->pass && workers.active && !workers.active->setup->pass) {
        if (workers.active->is_running)
            return true;
        workers.shelved[0] = g_steal_pointer(&workers.active);
        workers.shelved[1] = g_steal_pointer(&workers.spare);
    }
    has = workers.active ? workers.active->setup : NULL;
    if (has && (g_strcmp0(has->cpu_arch, setup->cpu_arch) != 0 || has->gpu != setup->gpu ||
                has->probe_only > setup->probe_only))
        workers_end();
    if (!workers.active) {
        workers.active = worker_start(setup, error);
        expect_idleness();
    }
    return workers.active;
}

const WorkerState *workers_gpu(int number, bool probe_only)
{
    g_autoptr(GError) error = NULL;
    if (workers.gpu_number != number)
        g_clear_pointer(&workers.gpu, worker_state_free);
    workers.gpu_number = number;
    if (!workers.gpu && !ensure_worker(&(WorkerSetup){.gpu = number, .probe_only = probe_only}, &error))
        refuse_gpu(error->message);
    return workers.gpu;
}

int workers_gpu_architecture(void)
{
    return workers.gpu && !workers.gpu->problem ? workers.gpu->gpu.architecture.number : 0;
}

void workers_forget_refusal(void)
{
    if (workers.gpu && workers.gpu->gpu.count)
        g_clear_pointer(&workers.gpu->problem, g_free);
}

bool workers_run(const WorkerSetup *setup, Message **job, bool reusable, bool keep_spare)
{
    g_autoptr(GError) error = NULL;
    workers.keep_spare = keep_spare;
    if (!ensure_worker(setup, &error)) {
        g_autofree char *cause = g_strdup_printf("could not be started (%s)", error->message);
        workers.events.died(cause);
        return false;
    }
    Worker *worker = workers.active;
    if (!worker->is_ready || worker->is_running)
        return false;
    g_clear_handle_id(&workers.idle_timer, g_source_remove);
    worker->is_running = true;
    worker->is_abandoned = false;
    worker->is_reusable = reusable;
    output_begin_run(worker->output);
    g_clear_pointer(&workers.rehearsal, message_free);
    workers.rehearsal = message_is(*job, "run") ? message_retyped(*job, "rehearse") : NULL;
    send_job(worker, g_steal_pointer(job));
    return true;
}

static gboolean on_grace_over(void *)
{
    workers.grace_timer = 0;
    end_run(true);
    workers.events.progressed();
    return G_SOURCE_REMOVE;
}

void workers_abandon_run(bool at_once)
{
    Worker *worker = workers.active;
    if (!worker || !worker->is_running)
        return;
    if (at_once)
        output_drain(worker->output);
    worker->is_abandoned = true;
    if (at_once)
        end_run(true);
    else if (!workers.grace_timer)
        workers.grace_timer = g_timeout_add(GRACE_MILLISECONDS, on_grace_over, NULL);
}
