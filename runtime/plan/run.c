// All that can be done beforehand is: loading, allocating and packing arguments. What is left is the
// plan's own calls, as close together as a host program would make them.
#include "runtime/plan/run.h"

#include "runtime/ops/printing.h"
#include "runtime/plan/routine_abi.h"
#include "runtime/plan/runner.h"
#include "runtime/report/wording.h"
#include "runtime/results/keep.h"
#include "runtime/source/macros.h"
#include "runtime/source/overrides.h"

enum { MOST_REHEARSED_BYTES = 64 << 20 };

static bool found(Runner *runner, int line, cudaError_t status, const char *name)
{
    if (status != cudaSuccess)
        ops_find(runner->ops, SEVERITY_ERROR, "device", line, "The device cannot load %s (error %d).", name,
                 status);
    return status == cudaSuccess;
}

static bool make_buffer(Runner *runner, const PlanBuffer *buffer)
{
    static const MemoryKind kinds[] = {[BUFFER_DEVICE] = MEMORY_DEVICE,
                                       [BUFFER_PINNED] = MEMORY_PINNED,
                                       [BUFFER_PAGEABLE] = MEMORY_PAGEABLE};
    Device *device = ops_device(runner->ops);
    Allocation **made = &runner->allocations[buffer->index];
    int line = buffer->step ? buffer->step->line : buffer->variable->line;
    if (buffer->variable) {
        Address address;
        size_t bytes;
        if (found(runner, line,
                  device->find_variable(device, runner->module, buffer->variable->symbol, &address, &bytes),
                  buffer->name))
            *made = ops_borrow(runner->ops, line, address, buffer->bytes, buffer->name, buffer->type->size);
    } else {
        *made = ops_allocate(runner->ops, line, kinds[buffer->memory], buffer->bytes, buffer->name,
                             buffer->type->size);
        if (*made && !buffer->step->value.text && !buffer->step->file)
            ops_poison(runner->ops, *made);
    }
    return *made != NULL;
}

static bool load_routine(Runner *runner, const Routine *routine)
{
    Device *device = ops_device(runner->ops);
    LoadedRoutine *loaded = &runner->routines[routine->index];
    int line = routine->step->line;
    g_autofree char *symbol = g_strdup_printf(ROUTINE_NAME_FORMAT, routine->index);
    if (!found(runner, line, device->find_kernel(device, runner->plan_module, symbol, &loaded->code),
               "this line's code"))
        return false;
    if (!routine->kernel)
        return true;
    const KernelInfo *info = loaded->info =
        runner->job->kernels->pdata[(int)g_array_index(runner->job->routine_kernels, double, routine->index)];
    if (!found(runner, line, device->find_kernel(device, runner->module, info->symbol, &loaded->kernel),
               info->name))
        return false;
    device->allow_dynamic_shared(device, loaded->kernel,
                                 device->architecture->shared_per_block_optin - info->static_shared);
    // The arguments are the user's code, and may be just what faulted.
    return runner->job->is_rehearsal || run_packing(runner, routine);
}

static double printf_calls(const Runner *runner)
{
    const GArray *actions = runner->schedule->actions;
    double calls = 0;
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = &g_array_index(actions, Action, i);
        if (action->step->kind == STEP_LAUNCH)
            calls += most_printf_calls(runner->job->kernels->pdata[0], action->grid, action->block);
    }
    return calls;
}

static bool prepare(Runner *runner)
{
    const Schedule *schedule = runner->schedule;
    ops_doing(runner->ops, 0, "setting up");
    EACH (PlanBuffer, buffer, schedule->buffers)
        if (!make_buffer(runner, buffer))
            return false;
    EACH (Routine, routine, schedule->routines)
        if (!load_routine(runner, routine))
            return false;
    runner->streams[DEFAULT_STREAM] = ops_default_stream(runner->ops);
    for (guint i = DEFAULT_STREAM + 1; i < schedule->streams->len; i++) {
        const PlanStream *stream = schedule->streams->pdata[i];
        if (!(runner->streams[i] = ops_create_stream(runner->ops, 0, stream->name, stream->nonblocking, 0)))
            return false;
    }
    for (guint i = 0; i < schedule->events->len; i++)
        if (!(runner->events[i] = ops_create_event(runner->ops, 0, schedule->events->pdata[i])))
            return false;
    return true;
}

static void run_launch(Runner *runner, const Action *action, Stream *stream)
{
    const LoadedRoutine *loaded = &runner->routines[action->routine->index];
    g_assert(loaded->info); // every routine was loaded before the first action
    const GArray *offsets = loaded->info->parameter_offsets;
    void *arguments[offsets->len + 1];
    for (guint i = 0; i < offsets->len; i++)
        arguments[i] =
            loaded->packed + action->instance * loaded->stride + (size_t)g_array_index(offsets, double, i);
    LaunchRequest request = {{loaded->info, action->step->line, action->grid, action->block, action->shared,
                              .cooperative = loaded->info->cooperative},
                             loaded->kernel,
                             stream,
                             arguments};
    ops_launch(runner->ops, &request);
}

static Pointer pointer_to(const Runner *runner, Operand operand)
{
    int64_t size = operand.buffer->type->size, limit = INT64_MAX / 4 / size;
    return (Pointer){runner->allocations[operand.buffer->index], CLAMP(operand.offset, -limit, limit) * size};
}

static int64_t bytes_from(Pointer pointer)
{
    return (int64_t)pointer.allocation->bytes - pointer.offset;
}

static void run_copy(Runner *runner, const Action *action, Stream *stream)
{
    const Step *step = action->step;
    Pointer to = pointer_to(runner, action->to), from = pointer_to(runner, action->from);
    bool both_inside = MIN(to.offset, from.offset) >= 0 && MIN(bytes_from(to), bytes_from(from)) >= 0;
    if (!step->bytes.text && both_inside && bytes_from(to) != bytes_from(from))
        ops_find(runner->ops, SEVERITY_ERROR, "bad-copy", step->line,
                 "This copy is refused: %s has %s and %s has %s. Make them the same size, or say how many "
                 "bytes to copy.",
                 step->name.text, counted(bytes_from(to), "byte").text, step->source.text,
                 counted(bytes_from(from), "byte").text);
    else
        ops_copy(runner->ops, step->line, to, from,
                 one_row(step->bytes.text ? action->bytes
                                          : MAX(MIN(bytes_from(to), bytes_from(from)), !both_inside)),
                 stream);
}

static void run_elapsed(Runner *runner, const Action *action)
{
    const Event *from = runner->events[action->event], *to = runner->events[action->later_event];
    int line = action->step->line;
    double ms;
    if (ops_sync_event(runner->ops, line, from) == cudaSuccess &&
        ops_sync_event(runner->ops, line, to) == cudaSuccess)
        ops_elapsed(runner->ops, line, from, to, &ms);
}

static bool run_action(Runner *runner, const Action *action)
{
    Ops *ops = runner->ops;
    const Step *step = action->step;
    Stream *named = action->stream == NO_STREAM ? NULL : runner->streams[action->stream];
    Stream *stream = named ? named : ops_default_stream(ops);
    switch (step->kind) {
    case STEP_BUFFER:
        return step->file ? run_file_load(runner, action->to.buffer)
                          : !action->routine || run_fill(runner, action);
    case STEP_EXPECT: return runner->job->skips_results || run_expect(runner, action);
    case STEP_LAUNCH: run_launch(runner, action, stream); break;
    case STEP_COPY: run_copy(runner, action, named); break;
    case STEP_MEMSET: {
        Pointer to = pointer_to(runner, action->to);
        ops_memset(ops, step->line, to, action->byte_value, 1,
                   one_row(step->bytes.text ? action->bytes : bytes_from(to)), named);
        break;
    }
    case STEP_RECORD: ops_record(ops, step->line, runner->events[action->event], stream); break;
    case STEP_WAIT: ops_wait(ops, step->line, stream, runner->events[action->event]); break;
    case STEP_ELAPSED: run_elapsed(runner, action); break;
    case STEP_SYNC: ops_sync(ops, step->line, named); break;
    case STEP_SLEEP:
        ops_doing(ops, step->line, "the sleep");
        g_usleep((gulong)MIN(action->number * 1000, 0x1p50));
        break;
    default: break;
    }
    return true;
}

static void keep_results(Runner *runner, guint8 *store, RunOutcome *outcome)
{
    Keeper keeper = keeper_start(store, runner->job->store_half, runner->job->previous, outcome->kept);
    EACH (PlanBuffer, buffer, runner->schedule->buffers) {
        const Allocation *allocation = runner->allocations[buffer->index];
        ops_doing(runner->ops, allocation->line, "reading the results");
        bool was_poisoned = !buffer->variable && !buffer->step->value.text && !buffer->step->file;
        guint next = buffer->index + 1;
        keeper.following = next < runner->schedule->buffers->len ? runner->allocations[next] : NULL;
        keeper_add(&keeper, runner->ops, allocation, buffer->type, buffer->rows, was_poisoned);
        if (g_hash_table_contains(runner->failures, buffer))
            keeper_add_failures(&keeper, g_hash_table_lookup(runner->failures, buffer));
    }
    outcome->has_results = !ops_fault(runner->ops);
}

static bool is_small(const Schedule *schedule)
{
    double bytes = 0;
    EACH (PlanBuffer, buffer, schedule->buffers)
        bytes += (double)buffer->bytes;
    return bytes <= MOST_REHEARSED_BYTES;
}

static Plan *plan_of(const PlanJob *job)
{
    const char *text = job->request.source ? job->request.source : "";
    Plan *plan = plan_parse(text, strlen(text));
    for (guint i = 0; i < plan->steps->len; i++)
        ((Step *)plan->steps->pdata[i])->line = (int)g_array_index(job->lines, double, i);
    g_strfreev(plan_override(plan, &job->request));
    macros_expand(plan, job->facts.definitions);
    return plan;
}

void plan_run(Ops *ops, const PlanJob *job, DeviceModule *module, DeviceModule *plan_module, guint8 *store,
              RunOutcome *outcome)
{
    g_autoptr(Plan) plan = plan_of(job);
    g_autoptr(Schedule) schedule = schedule_new(plan, &job->facts, plan->findings);
    g_assert(schedule); // the engine has made the same one
    g_autofree Allocation **allocations = g_new0(Allocation *, schedule->buffers->len);
    g_autofree Allocation **stand_ins = g_new0(Allocation *, schedule->buffers->len);
    g_autofree Stream **streams = g_new0(Stream *, schedule->streams->len);
    g_autofree Event **events = g_new0(Event *, schedule->events->len);
    g_autofree LoadedRoutine *routines = g_new0(LoadedRoutine, schedule->routines->len);
    g_autoptr(GHashTable) failures = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    Runner runner = {ops,       job,     schedule, module,   plan_module,         allocations,
                     stand_ins, streams, events,   routines, .failures = failures};

    outcome->needs_new_worker = !ops_expect_printing(ops, printf_calls(&runner));
    bool going = !outcome->needs_new_worker && (!job->is_rehearsal || is_small(schedule)) &&
                 prepare(&runner) && !job->is_rehearsal;
    for (guint i = 0; going && i < schedule->actions->len; i++)
        going = run_action(&runner, &g_array_index(schedule->actions, Action, i)) && !ops_fault(ops);
    if (ops_sync(ops, 0, NULL) == cudaSuccess && going && !job->skips_results) {
        ops_check_guards(ops);
        if (!job->request.is_sweep_point)
            keep_results(&runner, store, outcome);
    }
    for (guint i = 0; i < schedule->routines->len; i++)
        g_free(routines[i].packed);
}
