// `warpbox worker`: holds one device and runs jobs on it, until one of them faults.
#include <unistd.h>

#include "runtime/check/checker.h"
#include "runtime/count/counter.h"
#include "runtime/cpu/cpu.h"
#include "runtime/cudart/run.h"
#include "runtime/engine/child.h"
#include "runtime/engine/confine.h"
#include "runtime/engine/protocol.h"
#include "runtime/engine/roles.h"
#include "runtime/ops/bench.h"
#include "runtime/ops/status.h"
#include "runtime/plan/run.h"
#include "runtime/results/keep.h"

typedef struct {
    DeviceModule *handle;
    char *key;
} LoadedModule;

static struct {
    Channel *engine;
    WorkerSetup *setup;
    WorkerState *state;
    Checker *checker;
    Counter *counter;
    Device *device;
    guint8 *store;
    LoadedModule module, plan_module;
} worker;

static void send_state(const char *type, const GError *error)
{
    worker.state->problem = error ? g_strdup(error->message) : NULL;
    channel_send(worker.engine, message_new(type, 0, &worker_state_type, worker.state));
}

static void send_news(const Report *news, void *)
{
    channel_send(worker.engine, message_new("news", 0, &report_type, news));
}

static void ignore_news(const Report *, void *) {}

// The driver sets much up at first use. A spare has time for that, and the run after a fault has not.
static void warm_up(bool is_spare)
{
    enum { BYTES = 4096 };
    g_autofree void *pageable = g_malloc(BYTES);
    Ops *ops = ops_begin(worker.device, ignore_news, NULL);
    Address memory = ops_scratch(ops, 0, MEMORY_DEVICE, BYTES);
    if (memory && ops_scratch(ops, 0, MEMORY_PINNED, BYTES) && ops_own_fill(ops, 0, memory, BYTES, 0))
        ops_own_copy(ops, 0, (Address)pageable, memory, BYTES);
    ops_finish(ops);
    ops_free(ops);
    if (is_spare)
        keeper_warm_up(worker.store);
}

static void open_device(const WorkerSetup *setup)
{
    g_autoptr(GError) error = NULL;
    if (setup->cpu_arch) {
        worker.device = cpu_open(architecture_named(setup->cpu_arch));
    } else {
        GpuInfo *gpu = gpu_probe(setup->gpu, &error);
        if (gpu)
            worker.state->gpu = *gpu;
        g_free(gpu);
        send_state("probed", error);
        if (error || setup->probe_only)
            return;
        worker.device = gpu_open(setup->gpu, &worker.state->gpu, &error);
        if (worker.device) {
            warm_up(setup->is_spare);
            worker.state->free_memory = gpu_free_memory();
        }
    }
    send_state("ready", error);
}

static bool load(Ops *ops, LoadedModule *module, const char *key, GBytes *cubin, GBytes *ptx)
{
    if (key && g_strcmp0(key, module->key) == 0)
        return true;
    if (module->handle)
        worker.device->unload_module(worker.device, g_steal_pointer(&module->handle));
    g_clear_pointer(&module->key, g_free);
    cudaError_t status = g_bytes_get_size(ptx)
                             ? worker.device->load_module(worker.device, cubin, ptx, &module->handle)
                             : cudaSuccess;
    if (status == cudaSuccess)
        module->key = g_strdup(key);
    else if (status == cudaErrorMemoryAllocation)
        ops_find(ops, SEVERITY_ERROR, "out-of-memory", 0,
                 "The device has no room for this file's __device__ variables. Make them smaller.");
    else
        ops_find(ops, SEVERITY_ERROR, "device", 0,
                 "The device cannot load the compiled kernels: %s (%d). `warpbox doctor` "
                 "checks that the driver suits the toolkit.",
                 status_name(status), status);
    module->handle = status == cudaSuccess ? module->handle : NULL;
    return status == cudaSuccess;
}

static void end_job(Ops *ops, const RunOutcome *outcome)
{
    if (worker.checker)
        checker_finish(worker.checker, !worker.setup->follows_run);
    if (worker.counter)
        counter_finish(worker.counter);
    ops_finish(ops);
    channel_send(worker.engine, message_new("done", 0, &run_outcome_type, outcome));
}

static void end_program(Ops *ops, RunOutcome *outcome)
{
    outcome->is_spent = true;
    end_job(ops, outcome);
    for (;;)
        pause();
}

static void give_up(Ops *ops)
{
    end_program(ops, run_outcome_new());
}

static Ops *begin_job(void)
{
    Ops *ops = ops_begin(worker.device, send_news, NULL);
    int64_t deadline = g_get_monotonic_time() + (int64_t)(MIN(worker.setup->budget, 1e9) * G_USEC_PER_SEC);
    if (worker.setup->pass == PASS_CHECK)
        worker.checker = checker_attach(ops, deadline, give_up);
    if (worker.setup->pass == PASS_COUNT)
        worker.counter =
            counter_attach(ops, worker.setup->warp, deadline, worker.setup->follows_run, give_up);
    return ops;
}

// Bench's own kernels are the last part of a job that needs them.
static void bench_if_asked(Ops *ops, const Request *request, const Message *job, GBytes *ptx)
{
    if (!request->bench || worker.setup->pass)
        return;
    ops_bench(ops, request, worker.module.handle, ptx, job->parts->pdata[job->parts->len - 1]);
    if (worker.setup->cpu_arch)
        worker.counter = counter_attach(ops, (WarpChoice){}, G_MAXINT64, false, give_up);
}

static bool load_plan(Ops *ops, const PlanJob *job, GBytes **parts)
{
    return load(ops, &worker.module, job->module_key, parts[JOB_CUBIN], parts[JOB_PTX]) &&
           load(ops, &worker.plan_module, job->plan_module_key, parts[JOB_PLAN_CUBIN], parts[JOB_PLAN_PTX]);
}

static void rehearse(const Message *message)
{
    g_autoptr(PlanJob) job = message_record(message, &plan_job_type);
    job->is_rehearsal = true;
    Ops *ops = ops_begin(worker.device, ignore_news, NULL);
    if (load_plan(ops, job, (GBytes **)message->parts->pdata))
        plan_run(ops, job, worker.module.handle, worker.plan_module.handle, NULL, &(RunOutcome){});
    ops_finish(ops);
    ops_free(ops);
}

static void run(const Message *message)
{
    g_autoptr(PlanJob) job = message_record(message, &plan_job_type);
    g_autoptr(RunOutcome) outcome = run_outcome_new();
    GBytes **parts = (GBytes **)message->parts->pdata;
    job->skips_results = worker.setup->pass == PASS_COUNT && worker.setup->follows_run;
    Ops *ops = begin_job();
    if (load_plan(ops, job, parts)) {
        bench_if_asked(ops, &job->request, message, parts[JOB_PTX]);
        plan_run(ops, job, worker.module.handle, worker.plan_module.handle,
                 job->request.once ? NULL : worker.store, outcome);
    }
    outcome->is_spent = ops_fault(ops) != cudaSuccess || worker.counter || outcome->needs_new_worker;
    end_job(ops, outcome);
    // Only now, since the report need not wait for it. A spent worker just waits to be killed.
    if (!outcome->is_spent && !worker.setup->pass)
        ops_free(ops);
}

static void run_program(const Message *message)
{
    ProgramJob *job = message_record(message, &program_job_type);
    GBytes **parts = (GBytes **)message->parts->pdata;
    Ops *ops = begin_job();
    if (!load(ops, &worker.module, NULL, parts[PROGRAM_CUBIN], parts[PROGRAM_PTX]))
        end_program(ops, run_outcome_new());
    bench_if_asked(ops, &job->request, message, parts[PROGRAM_PTX]);
    if (worker.setup->follows_run && !confine())
        _exit(EXIT_REACHED_OUT);
    program_run(&(ProgramSetup){ops, job, worker.module.handle, parts,
                                job->request.once ? NULL : worker.store, end_program});
}

static void on_message(void *, const Message *message)
{
    if (!message)
        _exit(0);
    if (message_is(message, "open")) {
        worker.setup = message_record(message, &worker_setup_type);
        open_device(worker.setup);
    } else if (message_is(message, "run") && worker.device) {
        run(message);
    } else if (message_is(message, "rehearse") && worker.device) {
        rehearse(message);
    } else if (message_is(message, "program") && worker.device) {
        run_program(message);
    }
}

int worker_main(int, char **)
{
    // First, as a pass that follows a run is given no store, and something else would take the number.
    worker.store = store_map(CHILD_STORE);
    close(CHILD_STORE);
    worker.engine = child_connect(on_message, false);
    worker.state = worker_state_new();
    for (;;)
        g_main_context_iteration(NULL, TRUE);
}
