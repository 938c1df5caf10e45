// Removes the copies and unused values that PTX is full of, and that decoding adds. It never removes or moves
// an access to memory.
#include "runtime/cpu/decode/decoder.h"

typedef struct {
    u32 definitions, uses;
    u32 version; // how often it has been assigned so far
    // What it is a copy of: everywhere if that cannot change, else in one block while that keeps its version.
    Operand original;
    u32 original_version, block;
} Usage;

static Usage *usage_of(Usage *usages, Operand operand)
{
    return &usages[is_register(operand) ? operand / BANK_COUNT : 0];
}

static void read_original(Usage *usages, Operand *operand, u32 block)
{
    const Usage *usage = usage_of(usages, *operand);
    if (is_register(*operand) && usage->original) {
        bool changes = is_register(usage->original);
        bool unchanged = !changes || usage_of(usages, usage->original)->version == usage->original_version;
        if ((usage->block == block && unchanged) || (!changes && usage->definitions == 1))
            *operand = usage->original;
    }
    usage_of(usages, *operand)->uses++;
}

static void propagate_copies(Function *function, Usage *usages)
{
    g_autofree bool *starts = find_block_starts(function);
    u32 block = 0;
    for (u32 i = 0; i < function->steps->len; i++) {
        Step *step = step_at(function, i);
        block += starts[i];
        read_original(usages, &step->guard, block);
        for (int k = 0; k < step->source_count; k++)
            read_original(usages, &step->sources[k], block);
        for (int k = 0; k < step->result_count; k++) {
            Usage *usage = usage_of(usages, step->results[k]);
            usage->original = step->is_copy && !step->guard ? step->sources[0] : NO_OPERAND;
            usage->original_version = usage_of(usages, usage->original)->version;
            usage->block = block;
            usage->version++;
        }
    }
}

static bool *find_unused(Function *function, Usage *usages)
{
    bool *unused = g_new0(bool, function->steps->len);
    for (u32 i = function->steps->len; i-- > 0;) {
        Step *step = step_at(function, i);
        if (!step->result_count || usage_of(usages, step->results[0])->uses)
            continue;
        unused[i] = step->kind == STEP_COMPUTE;
        if (step->is_atomic) {
            step->results++;
            step->result_count = 0;
        }
        if (!unused[i])
            continue;
        usage_of(usages, step->guard)->uses--;
        for (int k = 0; k < step->source_count; k++)
            usage_of(usages, step->sources[k])->uses--;
    }
    return unused;
}

static void remove_steps(Function *function, const bool *unused)
{
    g_autofree u32 *new_index = g_new0(u32, function->steps->len);
    u32 kept = 0;
    for (u32 i = 0; i < function->steps->len; i++) {
        new_index[i] = kept;
        if (!unused[i])
            *step_at(function, kept++) = *step_at(function, i);
    }
    g_array_set_size(function->steps, kept);
    for (u32 i = 0; i < kept; i++)
        if (step_at(function, i)->kind == STEP_BRANCH)
            step_at(function, i)->target = new_index[step_at(function, i)->target];
}

void simplify(Function *function, u32 register_count)
{
    g_autofree Usage *usages = g_new0(Usage, register_count);
    for (u32 i = 0; i < function->steps->len; i++) {
        const Step *step = step_at(function, i);
        for (int k = 0; k < step->result_count; k++)
            usage_of(usages, step->results[k])->definitions++;
    }
    propagate_copies(function, usages);
    g_autofree bool *unused = find_unused(function, usages);
    remove_steps(function, unused);
}
