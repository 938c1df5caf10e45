// The making of steps, registers and constants.
#include "runtime/cpu/decode/decoder.h"

Register *register_of(Decoder *decoder, Operand operand)
{
    return &g_array_index(decoder->registers, Register, operand / BANK_COUNT);
}

static void forget_value(Decoder *decoder, Operand operand)
{
    Register *known = register_of(decoder, operand);
    *known = (Register){.wide = known->wide};
}

Operand new_register(Decoder *decoder, bool wide)
{
    Register fresh = {.wide = wide};
    g_array_append_val(decoder->registers, fresh);
    return (decoder->registers->len - 1) * BANK_COUNT + BANK_REGISTER;
}

Operand new_constant(Decoder *decoder, const Row *row, bool wide)
{
    Operand operand = decoder->constants->len + BANK_CONSTANT;
    g_byte_array_append(decoder->constants, (const guint8 *)row, wide ? WIDE_ROW_BYTES : ROW_BYTES);
    return operand;
}

Operand constant(Decoder *decoder, u64 value, bool wide)
{
    void *key = GSIZE_TO_POINTER(wide ? value : (u32)value);
    Operand operand = GPOINTER_TO_UINT(g_hash_table_lookup(decoder->constant_at[wide], key));
    if (operand)
        return operand;
    Row row;
    row_fill(&row, wide, value);
    operand = new_constant(decoder, &row, wide);
    g_hash_table_insert(decoder->constant_at[wide], key, GUINT_TO_POINTER(operand));
    return operand;
}

Step *last_step(Decoder *decoder)
{
    return step_at(decoder->function, decoder->function->steps->len - 1);
}

Step *emit_step(Decoder *decoder, StepKind kind, const Operand *results, int result_count,
                const Operand *sources, int source_count)
{
    Operand *operands =
        program_keep(decoder, (result_count + MAX(source_count, MAX_SOURCES)) * sizeof(Operand));
    Step step = {.kind = kind,
                 .result_count = result_count,
                 .source_count = source_count,
                 .wide = result_count && results[0] && register_of(decoder, results[0])->wide,
                 .guard = decoder->statement.guard,
                 .inverted = decoder->statement.inverted,
                 .line = decoder->line,
                 .in_library = decoder->in_library,
                 .results = operands,
                 .sources = operands + result_count};
    for (int i = 0; i < result_count; i++) {
        step.results[i] = results[i];
        forget_value(decoder, results[i]);
    }
    for (int i = 0; i < source_count; i++)
        step.sources[i] = sources[i];
    g_array_append_val(decoder->function->steps, step);
    return last_step(decoder);
}

const Operation *find_operation(const char *name, const PtxType *type)
{
    char full[64];
    if (strlen(name) + strlen(type->name) + 2 > sizeof full)
        return NULL;
    char *suffix = g_stpcpy(g_stpcpy(full, name), "_");
    g_stpcpy(suffix, type->name);
    const Operation *operation = operation_named(full);
    if (operation)
        return operation;
    g_stpcpy(suffix, is_wide(type) ? "b64" : "b32");
    return operation_named(full);
}

Operand emit_operation(Decoder *decoder, const Operation *operation, const Operand sources[MAX_SOURCES])
{
    if (!operation)
        return refuse(decoder);
    int count = 0;
    while (count < MAX_SOURCES && ptx_type_named(operation->sources[count]))
        count++;
    Operand result = new_register(decoder, is_wide(ptx_type_named(operation->result)));
    Step *step = emit_step(decoder, STEP_COMPUTE, &result, 1, sources, count);
    step->guard = NO_OPERAND;
    step->compute = operation->variants[decoder->program->vectors];
    step->is_copy = g_str_has_prefix(operation->name, "mov_");
    return result;
}

Operand extend_to_32(Decoder *decoder, Operand value, const PtxType *type)
{
    if (type->bits == 8)
        return COMPUTE(decoder, type->kind == 's' ? "cvt_s32_s8" : "cvt_u32_u8", value);
    if (type->bits == 16)
        return COMPUTE(decoder, type->kind == 's' ? "cvt_s32_s16" : "cvt_u32_u16", value);
    return value;
}

Operand extend_to_64(Decoder *decoder, Operand value, const PtxType *type)
{
    if (is_wide(type))
        return value;
    return COMPUTE(decoder, type->kind == 's' ? "cvt_s64_s32" : "cvt_u64_u32",
                   extend_to_32(decoder, value, type));
}

// The step that made the value is turned to write the register, where the value is its statement's own.
void emit_move(Decoder *decoder, Operand to, Operand value)
{
    bool just_made = value == (decoder->registers->len - 1) * BANK_COUNT && decoder->function->steps->len &&
                     last_step(decoder)->kind == STEP_COMPUTE && last_step(decoder)->results[0] == value &&
                     decoder->registers->len > decoder->statement.first_register;
    if (!just_made)
        COMPUTE(decoder, register_of(decoder, to)->wide ? "mov_b64" : "mov_b32", value);
    Step *step = last_step(decoder);
    step->results[0] = to;
    step->guard = decoder->statement.guard;
    step->inverted = decoder->statement.inverted;
    forget_value(decoder, to);
}
