// Marks steps with the PTX instruction that they came from, so that a counter can count instructions and
// their arithmetic however many steps each became. One that simplifying removes whole is not counted.
#include "runtime/cpu/decode/decoder.h"

static bool is_one_of(const char *opcode, const char *const *names)
{
    for (size_t length = strcspn(opcode, "."); *names; names++)
        if (strncmp(opcode, *names, length) == 0 && !(*names)[length])
            return true;
    return false;
}
#define IS_ONE_OF(opcode, ...) is_one_of(opcode, (const char *const[]){__VA_ARGS__, NULL})

static bool is_on_floats(const char *opcode)
{
    const char *last = strrchr(opcode, '.');
    const PtxType *type = last ? ptx_type_named(last + 1) : NULL;
    return type && is_float(type);
}

// A lane's share of the product that an opcode such as mma.sync.aligned.m16n8k16 names.
static int matrix_flops(const char *opcode)
{
    const char *shape = strstr(opcode, ".m16n");
    if (!shape || !strstr(opcode, "mma.sync"))
        return 0;
    char *rest;
    u64 columns = g_ascii_strtoull(shape + strlen(".m16n"), &rest, 10);
    return (int)(columns * g_ascii_strtoull(rest + (*rest == 'k'), NULL, 10) * 2 * 16 / WARP_SIZE);
}

static int flops_of(const Statement *statement)
{
    const char *opcode = statement->opcode;
    if (IS_ONE_OF(opcode, "mma", "wmma"))
        return matrix_flops(opcode);
    if (!is_on_floats(opcode))
        return 0;
    int values = g_str_has_suffix(opcode, "x2") ? 2 : 1;
    if (statement->is_fused || IS_ONE_OF(opcode, "fma", "mad"))
        return 2 * values;
    bool computes = IS_ONE_OF(opcode, "add", "sub", "mul", "div", "rcp", "sqrt", "rsqrt", "sin", "cos",
                              "tanh", "lg2", "ex2");
    return computes ? values : 0;
}

static Role role_of(const Statement *statement)
{
    const char *opcode = statement->opcode;
    if (IS_ONE_OF(opcode, "wmma", "ldmatrix") || g_str_has_prefix(opcode, "cp.async.bulk"))
        return ROLE_FRAGMENT;
    if (IS_ONE_OF(opcode, "atom", "red"))
        return strstr(opcode, ".add.") && !is_on_floats(opcode) ? ROLE_INTEGER_SUM : ROLE_PLAIN;
    if (!IS_ONE_OF(opcode, "ld", "ldu", "st", "cp") || strstr(opcode, ".param"))
        return ROLE_HIDDEN;
    return strstr(opcode, ".const") ? ROLE_CONSTANT : ROLE_PLAIN;
}

void tally_statement(Decoder *decoder, u32 first_step)
{
    const Statement *statement = &decoder->statement;
    Tally tally = {.number = ++decoder->instruction_count, .flops = flops_of(statement)};
    for (u32 i = first_step; i < decoder->function->steps->len; i++) {
        Step *step = step_at(decoder->function, i);
        step->tally = tally;
        if (step->access.bytes)
            step->tally.role =
                step->is_atomic && IS_ONE_OF(statement->opcode, "cp") ? ROLE_HIDDEN : role_of(statement);
        if (step->is_copy) // all that is left of a product that was fused
            step->tally.flops = 0;
    }
}

// The step that stands for an instruction is its first with an effect, or else its last: that has the guard.
void tally_choose_leaders(Function *function)
{
    Step *leader = NULL;
    for (u32 i = 0; i < function->steps->len; i++) {
        Step *step = step_at(function, i);
        bool same = leader && leader->tally.number == step->tally.number;
        if (!step->tally.number || (same && leader->kind != STEP_COMPUTE))
            continue;
        if (same)
            leader->tally.leads = false;
        leader = step;
        leader->tally.leads = true;
    }
}
