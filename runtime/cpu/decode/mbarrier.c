// The barriers in shared memory behind cuda::barrier and cuda::pipeline. Each is one word that atomics count
// down; operations/integer.c has its layout. Waiting is a load, which the program's own loop repeats.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

enum { PHASE_BIT = 63 };

static Access take_barrier(Decoder *decoder, int index, Operand *address)
{
    while (take_one_of(decoder, "b64 cta release acquire relaxed noComplete") >= 0)
        ;
    Access access = {.space = take_space(decoder), .bytes = sizeof(u64), .count = 1, .strong = true};
    *address = read_address(decoder, argument_at(decoder, index), &access);
    return access;
}

static void emit_update(Decoder *decoder, const char *operation, int index, Operand count)
{
    Operand sources[2] = {NO_OPERAND, extend_to_64(decoder, count, TYPE(u32))};
    Access access = take_barrier(decoder, index, &sources[0]);
    access.releases = access.within_block = true;
    access.atomic = ATOMIC_EXCHANGES; // what the word held before its init does not matter
    Operand state = index ? result_for(decoder, argument_at(decoder, 0), TYPE(b64)) : NO_OPERAND;
    Step *step =
        emit_access(decoder, effect_atomic[decoder->program->vectors], access, &state, index, sources, 2);
    step->is_atomic = true;
    step->combine = step->combine_in_global = operation_named(operation)->one_lane;
}

static void decode_wait(Decoder *decoder)
{
    Operand address, word = new_register(decoder, true), phase_bit = constant(decoder, PHASE_BIT, false);
    Operand awaited = read_argument(decoder, 2, "b64");
    if (take_word(decoder, "parity"))
        awaited = COMPUTE(decoder, "shl_b64", awaited, phase_bit);
    Access access = take_barrier(decoder, 1, &address);
    emit_access(decoder, effect_load[decoder->program->vectors], access, &word, 1, &address, 1);
    Operand over = COMPUTE(decoder, "setp_lt_s64", COMPUTE(decoder, "xor_b64", word, awaited),
                           constant(decoder, 0, true));
    assign(decoder, argument_at(decoder, 0), over, TYPE(pred));
}

void decode_mbarrier(Decoder *decoder)
{
    take_word(decoder, "mbarrier");
    int arrival = take_one_of(decoder, "arrive arrive_drop");
    bool counted = decoder->statement.argument_count > 2;
    if (arrival >= 0)
        emit_update(decoder, arrival ? "barrier_arrive_and_drop" : "barrier_arrive", 1,
                    counted ? read_argument(decoder, 2, "u32") : constant(decoder, 1, false));
    else if (take_word(decoder, "init"))
        emit_update(decoder, "barrier_init", 0, read_argument(decoder, 1, "u32"));
    else if (take_word(decoder, "inval"))
        take_barrier(decoder, 0, &(Operand){0});
    else if (take_one_of(decoder, "test_wait try_wait") >= 0)
        decode_wait(decoder);
    else
        refuse(decoder);
}

// The copies are done already. Unless told not to, the instruction adds the arrival that it then makes.
void decode_arrival_of_copies(Decoder *decoder)
{
    if (!take_word(decoder, "arrive"))
        refuse(decoder);
    emit_update(decoder, "barrier_arrive", 0, constant(decoder, take_word(decoder, "noinc"), false));
}
