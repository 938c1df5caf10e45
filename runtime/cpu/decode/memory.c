// Instructions that touch memory, and those that turn addresses from one space to another.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

// Takes the ordering, the scope and the hints for caches.
static void take_qualifiers(Decoder *decoder, Access *access)
{
    access->releases = take_one_of(decoder, "release acq_rel sc") >= 0;
    access->strong = access->releases || take_one_of(decoder, "volatile relaxed acquire cv") >= 0;
    access->within_block = take_word(decoder, "cta");
    while (take_one_of(decoder, "weak mmio cluster gpu gl sys nc ca cg cs lu wb wt L1::evict_normal "
                                "L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate L2::64B "
                                "L2::128B L2::256B") >= 0)
        ;
}

static Access take_access(Decoder *decoder, const PtxType **type)
{
    *type = take_type(decoder);
    Access access = {
        .space = take_space(decoder), .bytes = (*type)->bits / 8, .is_signed = (*type)->kind == 's'};
    access.count = 1 << (take_one_of(decoder, "v2 v4 v8") + 1);
    take_qualifiers(decoder, &access);
    if (access.bytes * access.count > MAX_ACCESS_BYTES)
        refuse(decoder);
    return access;
}

static int take_elements(Decoder *decoder, int index, const Access *access, const Argument *items[MAX_ITEMS])
{
    int count = items_of(decoder, argument_at(decoder, index), items);
    if (count != access->count)
        refuse(decoder);
    return count;
}

Step *emit_access(Decoder *decoder, Effect *effect, Access access, const Operand *results, int result_count,
                  const Operand *sources, int source_count)
{
    Step *step = emit_step(decoder, STEP_EFFECT, results, result_count, sources, source_count);
    step->effect = effect;
    step->access = access;
    step->wide = access.bytes == sizeof(u64);
    return step;
}

static Operand parameter_row(Decoder *decoder, Extent extent)
{
    GArray *reads = decoder->program->parameter_reads;
    guint index = 0;
    while (index < reads->len && memcmp(&g_array_index(reads, Extent, index), &extent, sizeof extent) != 0)
        index++;
    if (index == reads->len)
        g_array_append_val(reads, extent);
    return launch_row(LAUNCH_VALUES + index);
}

static bool is_fixed_parameter(Decoder *decoder, Operand base, const Access *access)
{
    u32 size = decoder->program->parameter_bytes;
    return access->space == SPACE_PARAM && base == constant(decoder, 0, false) && access->offset < size &&
           (u64)access->bytes * access->count <= size - access->offset;
}

void decode_load(Decoder *decoder)
{
    take_one_of(decoder, "ld ldu");
    const PtxType *type;
    Access access = take_access(decoder, &type);
    Operand base = read_address(decoder, argument_at(decoder, 1), &access), results[MAX_ITEMS];
    const Argument *items[MAX_ITEMS];
    int count = take_elements(decoder, 0, &access, items);
    if (is_fixed_parameter(decoder, base, &access)) {
        for (int i = 0; i < count; i++)
            assign(decoder, items[i],
                   parameter_row(decoder, (Extent){access.offset + (u64)i * access.bytes, access.bytes}),
                   type);
        return;
    }
    for (int i = 0; i < count; i++)
        results[i] = result_for(decoder, items[i], type);
    note_array(
        decoder, argument_at(decoder, 1),
        emit_access(decoder, effect_load[decoder->program->vectors], access, results, count, &base, 1));
}

void decode_store(Decoder *decoder)
{
    take_word(decoder, "st");
    const PtxType *type;
    Access access = take_access(decoder, &type);
    Operand sources[1 + MAX_ITEMS] = {read_address(decoder, argument_at(decoder, 0), &access)};
    const Argument *items[MAX_ITEMS];
    int count = take_elements(decoder, 1, &access, items);
    for (int i = 0; i < count; i++)
        sources[1 + i] = read_operand(decoder, items[i], type);
    note_array(
        decoder, argument_at(decoder, 0),
        emit_access(decoder, effect_store[decoder->program->vectors], access, NULL, 0, sources, 1 + count));
}

static Combining combining_of(const char *name, const PtxType *type)
{
    if (g_str_equal(name, "add"))
        return type == TYPE(f32) ? COMBINE_FLOAT_SUM
               : is_float(type)  ? COMBINE_IN_ORDER
                                 : COMBINE_INTEGER_SUM;
    return !is_float(type) && IS_ANY_OF(name, "min", "max", "and", "or", "xor") ? COMBINE_ANY_ORDER
                                                                                : COMBINE_IN_ORDER;
}

// The elements of a vector are atomic one by one.
void decode_atomic(Decoder *decoder)
{
    int address_at = take_one_of(decoder, "red atom");
    const PtxType *type;
    Access access = take_access(decoder, &type);
    const char *name = take_rest(decoder);
    bool compares = g_str_equal(name, "cas");
    const Operation *operation =
        find_operation(name, compares || g_str_equal(name, "exch") ? TYPE(b64) : type);
    Operand base = read_address(decoder, argument_at(decoder, address_at), &access);
    const Argument *values[MAX_ITEMS], *olds[MAX_ITEMS];
    int count = take_elements(decoder, address_at + 1, &access, values);
    if (address_at)
        count = MIN(count, take_elements(decoder, 0, &access, olds));
    if (!operation || (type->kind == 'h' && !g_str_equal(name, "add_noftz"))) {
        refuse(decoder);
        return;
    }
    bool flushes_in_global = operation == operation_named("add_f32");
    access.atomic = compares                                     ? ATOMIC_COMPARES
                    : g_str_equal(name, "exch")                  ? ATOMIC_EXCHANGES
                    : IS_ANY_OF(name, "min", "max", "and", "or") ? ATOMIC_SETTLES
                                                                 : ATOMIC_ACCUMULATES;
    access.count = 1;
    for (int i = 0; i < count; i++, access.offset += access.bytes) {
        Operand sources[] = {base, extend_to_32(decoder, read_operand(decoder, values[i], type), type),
                             compares ? read_argument(decoder, 3, type->name) : NO_OPERAND};
        Operand old = address_at ? result_for(decoder, olds[i], type) : NO_OPERAND;
        Step *step = emit_access(decoder, effect_atomic[decoder->program->vectors], access, &old, address_at,
                                 sources, 2 + compares);
        step->combine = operation->one_lane;
        step->is_atomic = true;
        step->mode = combining_of(name, type);
        step->combine_in_global = (flushes_in_global ? operation_named("add_ftz_f32") : operation)->one_lane;
    }
}

void decode_fence(Decoder *decoder)
{
    take_one_of(decoder, "membar fence");
    while (take_one_of(decoder, "proxy async mbarrier_init global shared::cta shared::cluster") >= 0)
        ;
    Step *step = emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0);
    step->effect = effect_fence;
    take_qualifiers(decoder, &step->access);
}

void decode_hint(Decoder *decoder)
{
    take_rest(decoder);
}

// The copy is done at once, which leaves nothing to commit or to wait for.
void decode_async_copy(Decoder *decoder)
{
    take_word(decoder, "cp");
    if (take_word(decoder, "bulk")) {
        decode_bulk_copy(decoder);
        return;
    }
    if (!take_word(decoder, "async") || take_one_of(decoder, "commit_group wait_group wait_all") >= 0)
        return;
    if (take_word(decoder, "mbarrier")) {
        decode_arrival_of_copies(decoder);
        return;
    }
    take_qualifiers(decoder, &(Access){});
    Access to = {.space = take_space(decoder)}, from = {.space = take_space(decoder)};
    Operand sources[3] = {read_address(decoder, argument_at(decoder, 0), &to),
                          read_address(decoder, argument_at(decoder, 1), &from)};
    sources[1] = COMPUTE(decoder, "add_b64", sources[1], constant(decoder, from.offset, true));
    u64 bytes = g_ascii_strtoull(argument_at(decoder, 2)->word, NULL, 0);
    sources[2] = constant(decoder, bytes, false);
    if (decoder->statement.argument_count > 3) { // how many bytes to read, or whether to read none
        u32 index;
        const Symbol *symbol = find_symbol(decoder->scope, argument_at(decoder, 3)->word, &index);
        Operand given = read_argument(decoder, 3, "u32");
        sources[2] = symbol && symbol->variable.type == TYPE(pred)
                         ? COMPUTE(decoder, "selp_b32", constant(decoder, 0, false), sources[2], given)
                         : given;
    }
    if (to.space != SPACE_SHARED || from.space != SPACE_GLOBAL || (bytes != 4 && bytes != 8 && bytes != 16))
        refuse(decoder);
    to.bytes = bytes;
    to.count = 1;
    emit_access(decoder, effect_async_copy, to, NULL, 0, sources, 3);
}

void decode_address_conversion(Decoder *decoder)
{
    take_word(decoder, "cvta");
    bool from_generic = take_word(decoder, "to");
    Space space = take_space(decoder);
    const PtxType *type = take_type(decoder);
    Operand address = read_argument(decoder, 1, "u64");
    if (space != SPACE_GLOBAL)
        address = COMPUTE(decoder, "and_b64", address, constant(decoder, UINT32_MAX, true));
    if (space != SPACE_GLOBAL && !from_generic)
        address = COMPUTE(decoder, "or_b64", address, constant(decoder, WINDOW_OF(space), true));
    assign(decoder, argument_at(decoder, 0), is_wide(type) ? address : refuse(decoder), type);
}

void decode_space_test(Decoder *decoder)
{
    take_word(decoder, "isspacep");
    // Constants lie among the globals here, so nothing can tell them apart.
    Space space = take_word(decoder, "const") ? SPACE_GENERIC : take_space(decoder);
    if (space == SPACE_GENERIC)
        refuse(decoder);
    Operand window =
        COMPUTE(decoder, "shr_b64", read_argument(decoder, 1, "u64"), constant(decoder, WINDOW_SHIFT, false));
    Operand wanted = constant(decoder, space == SPACE_GLOBAL ? 0 : space, true);
    assign(decoder, argument_at(decoder, 0), COMPUTE(decoder, "setp_eq_b64", window, wanted), TYPE(pred));
}

// tex.1d or tex.2d: {r, g, b, a}, [texture, {coordinates}]
void decode_texture(Decoder *decoder)
{
    int dimensions = take_one_of(decoder, "1d 2d") + 1;
    const PtxType *coordinate = take_type(decoder), *channel = take_type(decoder);
    const Argument *channels[MAX_ITEMS], *place[MAX_ITEMS], *coordinates[MAX_ITEMS];
    bool by_index = !is_float(coordinate);
    if (!g_str_equal(take_rest(decoder), "tex_v4") || channel->kind == 'h' || !dimensions ||
        (by_index && dimensions > 1) || decoder->statement.argument_count != 2 ||
        argument_at(decoder, 0)->second || items_of(decoder, argument_at(decoder, 0), channels) != 4 ||
        items_of(decoder, argument_at(decoder, 1), place) != 2 ||
        items_of(decoder, place[1], coordinates) < dimensions) {
        refuse(decoder);
        return;
    }
    Operand sources[3] = {read_operand(decoder, place[0], TYPE(u64))}, results[4];
    for (int i = 0; i < dimensions; i++)
        sources[1 + i] = read_operand(decoder, coordinates[i], coordinate);
    for (int i = 0; i < 4; i++)
        results[i] = result_for(decoder, channels[i], channel);
    Step *step = emit_step(decoder, STEP_EFFECT, results, 4, sources, 1 + dimensions);
    step->effect = effect_texture;
    step->mode = by_index;
}
