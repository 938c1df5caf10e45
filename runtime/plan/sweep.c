#include "runtime/plan/sweep.h"

Address sweep_address(const Runner *runner, const PlanBuffer *buffer)
{
    const Allocation *stand_in = runner->stand_ins[buffer->index];
    return (stand_in ? stand_in : runner->allocations[buffer->index])->address;
}

// Copies the instance's slots, with the buffers' addresses put in.
static void resolve_slots(const Runner *runner, const Routine *routine, int instance, uint64_t *slots)
{
    for (int slot = 0; slot < routine->slot_count; slot++)
        slots[slot] = g_array_index(routine->slots, uint64_t, (size_t)instance * routine->slot_count + slot);
    for (guint i = 0; i < routine->inputs->len; i++) {
        const Input *input = &g_array_index(routine->inputs, Input, i);
        if (input->buffer)
            slots[input->slot] = routine->kernel ? runner->allocations[input->buffer->index]->address
                                                 : sweep_address(runner, input->buffer);
    }
}

bool run_packing(Runner *runner, const Routine *routine)
{
    LoadedRoutine *loaded = &runner->routines[routine->index];
    guint parameters = loaded->info->parameter_sizes->len;
    if (!parameters)
        return true;
    loaded->stride = (size_t)(g_array_index(loaded->info->parameter_offsets, double, parameters - 1) +
                              g_array_index(loaded->info->parameter_sizes, double, parameters - 1));
    int64_t count = routine->instances;
    size_t slot_bytes = count * routine->slot_count * sizeof(uint64_t);
    Address slots =
        ops_scratch(runner->ops, routine->step->line, MEMORY_PINNED, slot_bytes + count * loaded->stride);
    if (!slots)
        return false;
    for (int instance = 0; instance < count; instance++)
        resolve_slots(runner, routine, instance, (uint64_t *)slots + (size_t)instance * routine->slot_count);
    Address packed = slots + slot_bytes;
    if (!ops_own_launch(runner->ops, routine->step->line, loaded->code,
                        (count + PACKING_BLOCK - 1) / PACKING_BLOCK, (int)MIN(count, PACKING_BLOCK),
                        (void *[]){&slots, &packed, &loaded->stride, &count}))
        return false;
    loaded->packed = g_memdup2((void *)packed, count * loaded->stride);
    return true;
}

static bool make_reachable(Runner *runner, int line, const PlanBuffer *buffer, bool with_contents)
{
    if (buffer->memory != BUFFER_PAGEABLE)
        return true;
    Allocation **stand_in = &runner->stand_ins[buffer->index];
    if (!*stand_in)
        *stand_in =
            ops_allocate(runner->ops, line, MEMORY_DEVICE, buffer->bytes, buffer->name, buffer->type->size);
    return *stand_in &&
           (!with_contents || ops_own_copy(runner->ops, line, (*stand_in)->address,
                                           runner->allocations[buffer->index]->address, buffer->bytes));
}

static bool mirror_variables(Runner *runner, int line)
{
    Device *device = ops_device(runner->ops);
    for (GStrv pair = runner->job->mirrored; pair && *pair; pair += 2) {
        Address original, copy;
        size_t bytes, copy_bytes;
        if (device->find_variable(device, runner->module, pair[0], &original, &bytes) == cudaSuccess &&
            device->find_variable(device, runner->plan_module, pair[1], &copy, &copy_bytes) == cudaSuccess &&
            !ops_own_copy(runner->ops, line, copy, original, MIN(bytes, copy_bytes)))
            return false;
    }
    return true;
}

bool sweep_prepare(Runner *runner, const Action *action)
{
    const Routine *routine = action->routine;
    int line = action->step->line;
    bool is_expect = action->step->kind == STEP_EXPECT;
    bool meets_earlier_work =
        is_expect || routine->target->variable || (runner->job->mirrored && *runner->job->mirrored);
    for (guint i = 0; i < routine->inputs->len; i++)
        meets_earlier_work = meets_earlier_work || g_array_index(routine->inputs, Input, i).buffer;
    if (meets_earlier_work && ops_sync(runner->ops, line, NULL) != cudaSuccess)
        return false;
    ops_doing(runner->ops, line, is_expect ? "the expect" : "filling the buffer");
    for (guint i = 0; i < routine->inputs->len; i++) {
        const PlanBuffer *buffer = g_array_index(routine->inputs, Input, i).buffer;
        if (buffer && !make_reachable(runner, line, buffer, true))
            return false;
    }
    return make_reachable(runner, line, routine->target, is_expect) && mirror_variables(runner, line);
}

int sweep_run(Runner *runner, const Action *action, Sweep sweep)
{
    const Routine *routine = action->routine;
    int64_t count = sweep.end - sweep.first;
    int64_t rounds = (count - 1) / ((int64_t)SWEEP_BLOCK * MAX_SWEEP_BLOCKS) + 1;
    sweep.per_block = rounds * SWEEP_BLOCK;
    sweep.columns = routine->target->columns;
    sweep.seed = random_seed(routine->target->name);
    int64_t blocks = (count - 1) / sweep.per_block + 1;
    Address target = sweep_address(runner, routine->target);
    uint64_t slots[routine->slot_count + 1];
    slots[0] = 0;
    resolve_slots(runner, routine, action->instance, slots);
    bool ran = ops_own_launch(runner->ops, action->step->line, runner->routines[routine->index].code, blocks,
                              SWEEP_BLOCK, (void *[]){&sweep, &target, slots});
    return ran ? (int)blocks * SWEEP_BLOCK / WARP_SIZE : 0;
}

bool run_fill(Runner *runner, const Action *action)
{
    const PlanBuffer *buffer = action->to.buffer;
    if (!sweep_prepare(runner, action) || !sweep_run(runner, action, (Sweep){.end = buffer->count}))
        return false;
    return buffer->memory != BUFFER_PAGEABLE ||
           ops_own_copy(runner->ops, action->step->line, runner->allocations[buffer->index]->address,
                        sweep_address(runner, buffer), buffer->bytes);
}
