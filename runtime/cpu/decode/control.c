// Branches, calls, barriers, and the instructions in which the lanes of a warp take part together.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

static Step *emit_jump(Decoder *decoder, const char *label)
{
    Jump jump = {decoder->function->steps->len, decoder->scope, label};
    g_array_append_val(decoder->jumps, jump);
    return emit_step(decoder, STEP_BRANCH, NULL, 0, NULL, 0);
}

void decode_branch(Decoder *decoder)
{
    take_word(decoder, "uni");
    if (take_word(decoder, "bra")) {
        emit_jump(decoder, argument_at(decoder, 0)->word);
        return;
    }
    u32 unused;
    const Symbol *list = find_symbol(decoder->scope, argument_at(decoder, 1)->word, &unused);
    if (!list || !list->targets || decoder->statement.guard || !g_str_equal(take_rest(decoder), "brx_idx")) {
        refuse(decoder);
        return;
    }
    Operand index = read_argument(decoder, 0, "u32");
    for (guint i = 0; i < list->targets->len; i++) {
        Operand chosen = COMPUTE(decoder, "setp_eq_b32", index, constant(decoder, i, false));
        emit_jump(decoder, list->targets->pdata[i])->guard = chosen;
    }
    emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0)->effect = effect_trap;
}

void decode_leave(Decoder *decoder)
{
    take_word(decoder, "uni");
    int how = take_one_of(decoder, "ret exit trap brkpt");
    bool returns = how == 0 && !decoder->function->source->is_kernel;
    if (how >= 2)
        emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0)->effect = effect_trap;
    emit_step(decoder, returns ? STEP_RETURN : STEP_EXIT, NULL, 0, NULL, 0);
}

static Extent parameter_extent(Decoder *decoder, const Argument *argument)
{
    u32 unused;
    const Symbol *symbol = find_symbol(decoder->scope, argument->word, &unused);
    if (symbol && symbol->variable.space == SPACE_LOCAL)
        return (Extent){symbol->place, symbol->variable.bytes};
    refuse(decoder);
    return (Extent){};
}

static Call *read_call(Decoder *decoder, const Argument *result, const Argument *arguments)
{
    u32 count = 0;
    for (const Argument *argument = arguments; argument; argument = argument->next)
        count++;
    Call *call = program_keep(decoder, sizeof(Call) + count * sizeof(Extent));
    if (result)
        call->result = parameter_extent(decoder, result);
    for (; arguments; arguments = arguments->next)
        call->arguments[call->argument_count++] = parameter_extent(decoder, arguments);
    return call;
}

// The functions that the driver supplies. They take their arguments, and give their result, in rows.
static void call_built_in(Decoder *decoder, const char *name, const Call *call)
{
    static const struct {
        const char *name;
        Effect *effect;
        const char *signature; // the bytes of the result, then of each argument
    } built_ins[] = {{"vprintf", effect_printf, "488"},
                     {"malloc", effect_malloc, "88"},
                     {"free", effect_free, "08"},
                     {"__assertfail", effect_assert, "088488"}};
    size_t which = 0;
    while (which < G_N_ELEMENTS(built_ins) && !g_str_equal(built_ins[which].name, name))
        which++;
    if (which == G_N_ELEMENTS(built_ins) || strlen(built_ins[which].signature) != call->argument_count + 1) {
        refuse_name(decoder, name);
        return;
    }
    const char *signature = built_ins[which].signature;
    VectorLevel vectors = decoder->program->vectors;
    Operand base = FRAME_BASE, sources[MAX_ARGUMENTS];
    for (u32 i = 0; i < call->argument_count; i++) {
        Access access = {call->arguments[i].offset, SPACE_LOCAL, signature[i + 1] - '0', .count = 1};
        sources[i] = new_register(decoder, access.bytes == sizeof(u64));
        emit_access(decoder, effect_load[vectors], access, &sources[i], 1, &base, 1);
    }
    Access access = {call->result.offset, SPACE_LOCAL, signature[0] - '0', .count = 1};
    Operand result = new_register(decoder, access.bytes == sizeof(u64));
    Effect *effect = built_ins[which].effect;
    emit_step(decoder, STEP_EFFECT, &result, 1, sources, (int)call->argument_count)->effect = effect;
    if (access.bytes && call->result.bytes)
        emit_access(decoder, effect_store[vectors], access, NULL, 0, (Operand[]){base, result}, 2);
    decoder->program->prints |= effect == effect_printf;
    decoder->program->allocates |= effect == effect_malloc;
}

// call = ["(" result ")" ","] function ["," "(" arguments ")"] ["," prototype]
void decode_call(Decoder *decoder)
{
    take_word(decoder, "call");
    take_word(decoder, "uni");
    const Argument *first = argument_at(decoder, 0), *target = argument_at(decoder, first->bracket ? 1 : 0);
    Call *call = read_call(decoder, first->first, target->next ? target->next->first : NULL);
    const Ptx *ptx = decoder->module->ptx;
    const PtxFunction *named = g_hash_table_lookup(ptx->function_named, target->word);
    if (named && (!named->body || named->is_kernel)) {
        call_built_in(decoder, named->name, call);
        return;
    }
    Operand address = NO_OPERAND;
    if (named) {
        call->callee = reach_function(decoder, named);
    } else {
        address = read_operand(decoder, target, TYPE(u64));
        EACH (PtxFunction, function, ptx->functions)
            if (function->body && !function->is_kernel)
                reach_function(decoder, function);
    }
    emit_step(decoder, STEP_CALL, NULL, 0, &address, named ? 0 : 1)->call = call;
}

void decode_sleep(Decoder *decoder)
{
    take_word(decoder, "nanosleep");
    take_type(decoder);
    emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0)->effect = effect_sleep;
}

static Operand emit_active_mask(Decoder *decoder)
{
    Operand mask = new_register(decoder, false);
    Step *step = emit_step(decoder, STEP_EFFECT, &mask, 1, NULL, 0);
    step->effect = effect_read;
    step->mode = READ_ACTIVE_LANES;
    return mask;
}

void decode_active_mask(Decoder *decoder)
{
    take_word(decoder, "activemask");
    assign(decoder, argument_at(decoder, 0), emit_active_mask(decoder), take_type(decoder));
}

// The arguments are a result, perhaps with "|predicate", the values, and the members. The forms from before
// Volta name no members, and take in whichever lanes are there.
static Step *emit_collective(Decoder *decoder, Collective *collective, const PtxType *type, int value_count)
{
    bool names_members = take_word(decoder, "sync");
    Operand sources[MAX_SOURCES] = {names_members ? read_argument(decoder, value_count + 1, "u32")
                                                  : emit_active_mask(decoder)};
    for (int i = 1; i <= value_count; i++)
        sources[i] = read_argument(decoder, i, type->name);
    const Argument *to = argument_at(decoder, 0);
    Operand results[2] = {result_for(decoder, to, TYPE(b32)),
                          to->second ? result_for(decoder, to->second, TYPE(pred)) : NO_OPERAND};
    Step *step = emit_step(decoder, STEP_COLLECTIVE, results, to->second ? 2 : 1, sources, value_count + 1);
    step->collective = collective;
    step->wide = is_wide(type);
    return step;
}

static int take_mode(Decoder *decoder, const char *instruction, const char *modes)
{
    int mode = take_one_of(decoder, modes);
    if (!take_word(decoder, instruction) || mode < 0)
        refuse(decoder);
    return mode;
}

void decode_shuffle(Decoder *decoder)
{
    int mode = take_mode(decoder, "shfl", "up down bfly idx");
    emit_collective(decoder, collective_shuffle[decoder->program->vectors], take_type(decoder), 3)->mode =
        mode;
}

void decode_vote(Decoder *decoder)
{
    int mode = take_mode(decoder, "vote", "all any uni ballot");
    take_type(decoder);
    emit_collective(decoder, collective_vote[decoder->program->vectors], TYPE(pred), 1)->mode = mode;
}

// The lowest of the members is elected.
void decode_election(Decoder *decoder)
{
    const Argument *to = argument_at(decoder, 0);
    if (!g_str_equal(take_rest(decoder), "elect_sync") || !to->second) {
        refuse(decoder);
        return;
    }
    Operand present = new_register(decoder, false),
            sources[] = {read_argument(decoder, 1, "u32"), constant(decoder, UINT32_MAX, false)};
    Step *step = emit_step(decoder, STEP_COLLECTIVE, &present, 1, sources, 2);
    step->collective = collective_vote[decoder->program->vectors];
    step->mode = VOTE_BALLOT;
    Operand leader = COMPUTE(decoder, "clz_b32", COMPUTE(decoder, "brev_b32", present));
    assign(decoder, to->second,
           COMPUTE(decoder, "setp_eq_b32", leader, special_register(decoder, "%laneid", &(bool){0})),
           TYPE(pred));
    assign(decoder, to, leader, TYPE(u32));
}

void decode_match(Decoder *decoder)
{
    int mode = take_mode(decoder, "match", "all any");
    emit_collective(decoder, collective_match, take_type(decoder), 1)->mode = mode;
}

void decode_reduction(Decoder *decoder)
{
    take_word(decoder, "redux");
    const PtxType *type = take_type(decoder);
    Step *step = emit_collective(decoder, collective_reduce, type, 1);
    const Operation *operation = find_operation(take_rest(decoder), type);
    if (operation)
        step->combine = operation->one_lane;
    else
        refuse(decoder);
}

void emit_warp_barrier(Decoder *decoder, Operand members)
{
    emit_step(decoder, STEP_COLLECTIVE, NULL, 0, &members, 1)->collective = collective_meet;
}

// bar.sync a[, b] | bar.arrive a, b | bar.red.op d, a[, b], predicate | bar.warp.sync members
void decode_barrier(Decoder *decoder)
{
    bool is_aligned = take_one_of(decoder, "bar barrier") == 0;
    take_word(decoder, "cta");
    is_aligned |= take_word(decoder, "aligned");
    bool reduces = take_word(decoder, "red");
    int mode = take_one_of(decoder, "sync arrive popc and or");
    if (take_word(decoder, "warp")) {
        emit_warp_barrier(decoder, read_argument(decoder, 0, "u32"));
        return;
    }
    int count = decoder->statement.argument_count;
    bool counted = count == (reduces ? 4 : 2);
    Operand sources[] = {read_argument(decoder, reduces, "u32"),
                         counted ? read_argument(decoder, reduces + 1, "u32") : constant(decoder, 0, false),
                         reduces ? read_argument(decoder, count - 1, "pred") : NO_OPERAND};
    Operand result = reduces ? result_for(decoder, argument_at(decoder, 0), take_type(decoder)) : NO_OPERAND;
    if (mode < 0)
        refuse(decoder);
    emit_step(decoder, STEP_BARRIER, &result, reduces, sources, 2 + reduces)->mode = mode;
    last_step(decoder)->is_aligned = is_aligned;
}
