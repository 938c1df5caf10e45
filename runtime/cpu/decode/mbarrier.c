// The barriers in shared memory behind cuda::barrier and cuda::pipeline, and the bulk copies that signal
// them. Each is one word that atomics count down; operations/integer.c has its layout. Waiting is a load,
// which the program's own loop repeats.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

enum { PHASE_BIT = 63, BULK_WORDS = 4 };

typedef struct {
    Access access;
    Operand address;
} BarrierPlace;

static BarrierPlace barrier_at(Decoder *decoder, int index, Space space)
{
    BarrierPlace place = {.access = {.space = space, .bytes = sizeof(u64), .count = 1, .strong = true}};
    place.address = read_address(decoder, argument_at(decoder, index), &place.access);
    return place;
}

static BarrierPlace take_barrier(Decoder *decoder, int index)
{
    while (take_one_of(decoder, "b64 cta cluster release acquire relaxed noComplete") >= 0)
        ;
    return barrier_at(decoder, index, take_space(decoder));
}

// `state` gets what the barrier held, unless it is NO_OPERAND.
static void emit_update(Decoder *decoder, const char *operation, BarrierPlace place, Operand count,
                        Operand state)
{
    Operand sources[] = {place.address, extend_to_64(decoder, count, TYPE(u32))};
    place.access.releases = place.access.never_acquires = place.access.within_block = true;
    place.access.atomic = ATOMIC_EXCHANGES; // what the word held before its init does not matter
    Step *step = emit_access(decoder, effect_atomic[decoder->program->vectors], place.access, &state,
                             state != NO_OPERAND, sources, 2);
    step->is_atomic = true;
    step->combine = step->combine_in_global = operation_named(operation)->one_lane;
}

// The third argument is a count of arrivals, or with expect_tx of bytes.
static void decode_arrival(Decoder *decoder, bool drops)
{
    BarrierPlace place = take_barrier(decoder, 1);
    Operand one = constant(decoder, 1, false);
    Operand count = decoder->statement.argument_count > 2 ? read_argument(decoder, 2, "u32") : one;
    if (take_word(decoder, "expect_tx")) {
        emit_update(decoder, "barrier_expect_bytes", place, count, NO_OPERAND);
        count = one;
    }
    emit_update(decoder, drops ? "barrier_arrive_and_drop" : "barrier_arrive", place, count,
                result_for(decoder, argument_at(decoder, 0), TYPE(b64)));
}

static void decode_wait(Decoder *decoder)
{
    Operand word = new_register(decoder, true), phase_bit = constant(decoder, PHASE_BIT, false);
    Operand awaited = read_argument(decoder, 2, "b64");
    if (take_word(decoder, "parity"))
        awaited = COMPUTE(decoder, "shl_b64", awaited, phase_bit);
    BarrierPlace place = take_barrier(decoder, 1);
    emit_access(decoder, effect_load[decoder->program->vectors], place.access, &word, 1, &place.address, 1);
    Operand over = COMPUTE(decoder, "setp_lt_s64", COMPUTE(decoder, "xor_b64", word, awaited),
                           constant(decoder, 0, true));
    assign(decoder, argument_at(decoder, 0), over, TYPE(pred));
}

void decode_mbarrier(Decoder *decoder)
{
    take_word(decoder, "mbarrier");
    static const char *const updates[] = {"barrier_init", "barrier_expect_bytes", "barrier_complete_bytes"};
    int arrival = take_one_of(decoder, "arrive arrive_drop");
    int update = arrival < 0 ? take_one_of(decoder, "init expect_tx complete_tx") : -1;
    if (arrival >= 0) {
        decode_arrival(decoder, arrival);
    } else if (update >= 0) {
        BarrierPlace place = take_barrier(decoder, 0);
        emit_update(decoder, updates[update], place, read_argument(decoder, 1, "u32"), NO_OPERAND);
    } else if (take_word(decoder, "inval")) {
        take_barrier(decoder, 0);
    } else if (take_one_of(decoder, "test_wait try_wait") >= 0) {
        decode_wait(decoder);
    } else {
        refuse(decoder);
    }
}

// The copies are done already. Unless told not to, the instruction adds the arrival that it then makes.
void decode_arrival_of_copies(Decoder *decoder)
{
    if (!take_word(decoder, "arrive"))
        refuse(decoder);
    Operand count = constant(decoder, take_word(decoder, "noinc"), false);
    emit_update(decoder, "barrier_arrive", take_barrier(decoder, 0), count, NO_OPERAND);
}

static Operand address_plus(Decoder *decoder, Operand base, const Access *access, Operand offset)
{
    return has_wide_addresses(access->space)
               ? COMPUTE(decoder, "add_b64", base, extend_to_64(decoder, offset, TYPE(u32)))
               : COMPUTE(decoder, "add_b32", base, offset);
}

// A loop of ordinary loads and stores, so that they are checked like any others.
static void emit_copy_loop(Decoder *decoder, Access to, Access from, Operand bytes)
{
    Statement *statement = &decoder->statement;
    Operand target = read_address(decoder, argument_at(decoder, 0), &to);
    Operand source = read_address(decoder, argument_at(decoder, 1), &from);
    Operand guard = statement->guard, offset = COMPUTE(decoder, "mov_b32", bytes), words[1 + BULK_WORDS];
    bool inverted = statement->inverted;
    emit_move(decoder, offset,
              constant(decoder, 0, false)); // lanes that the guard leaves out start at the end
    u32 head = decoder->function->steps->len;
    decoder->labels_passed++;
    statement->guard = COMPUTE(decoder, "setp_lt_u32", offset, bytes);
    statement->inverted = false;
    words[0] = address_plus(decoder, target, &to, offset);
    for (int i = 1; i <= BULK_WORDS; i++)
        words[i] = new_register(decoder, false);
    Operand address = address_plus(decoder, source, &from, offset);
    emit_access(decoder, effect_load[decoder->program->vectors], from, &words[1], BULK_WORDS, &address, 1);
    emit_access(decoder, effect_store[decoder->program->vectors], to, NULL, 0, words, 1 + BULK_WORDS);
    emit_move(decoder, offset,
              COMPUTE(decoder, "add_b32", offset, constant(decoder, BULK_WORDS * sizeof(u32), false)));
    emit_step(decoder, STEP_BRANCH, NULL, 0, NULL, 0)->target = head;
    statement->guard = guard;
    statement->inverted = inverted;
}

// cp.async.bulk [to], [from], bytes [, [barrier]]. It is done at once, like the other asynchronous copies.
void decode_bulk_copy(Decoder *decoder)
{
    take_word(decoder, "async");
    if (take_one_of(decoder, "commit_group wait_group") >= 0) {
        take_word(decoder, "read");
        return;
    }
    bool signals = take_one_of(decoder, "mbarrier::complete_tx::bytes bulk_group") == 0;
    Access to = {.space = take_space(decoder), .bytes = sizeof(u32), .count = BULK_WORDS}, from = to;
    from.space = take_space(decoder);
    // The instruction is counted by this step, which stands outside the loop.
    Step *fence = emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0);
    fence->effect = effect_fence;
    fence->access.within_block = true;
    Operand bytes = read_argument(decoder, 2, "u32");
    emit_copy_loop(decoder, to, from, bytes);
    if (signals)
        emit_update(decoder, "barrier_complete_bytes", barrier_at(decoder, 3, SPACE_SHARED), bytes,
                    NO_OPERAND);
}
