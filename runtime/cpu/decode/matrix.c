// The tensor-core instructions for f16 and bf16. Loading and storing a fragment become ordinary accesses, one
// for each element, so only the product needs a step of its own.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"
#include "runtime/cpu/fragment.h"

// The registers of a fragment, each with one f32 or two smaller elements.
typedef struct {
    const PtxType *type;
    const Argument *registers[MAX_ITEMS];
    int per_register, elements;
} Fragment;

typedef struct {
    Access access;
    Operand base, stride;
    bool of_b, by_columns;
} Tile;

static Fragment take_fragment(Decoder *decoder, int index, const PtxType *type)
{
    Fragment fragment = {.type = type, .per_register = type->bits == 16 ? 2 : 1};
    fragment.elements =
        items_of(decoder, argument_at(decoder, index), fragment.registers) * fragment.per_register;
    if (!is_float(type) || type->half || is_wide(type) || fragment.elements > 2 * FRAGMENT_ELEMENTS)
        fragment.elements = (int)refuse(decoder);
    return fragment;
}

static Operand read_element(Decoder *decoder, const Fragment *fragment, int element)
{
    Operand whole = read_operand(decoder, fragment->registers[element / fragment->per_register], TYPE(b32));
    return element % fragment->per_register ? COMPUTE(decoder, "shr_b32", whole, constant(decoder, 16, false))
                                            : whole;
}

static void assign_elements(Decoder *decoder, const Fragment *fragment,
                            const Operand values[FRAGMENT_ELEMENTS])
{
    for (int element = 0; element < fragment->elements; element += fragment->per_register) {
        const Operand *own = &values[element % FRAGMENT_ELEMENTS];
        Operand whole = fragment->per_register == 2 ? COMPUTE(decoder, "pack_16", own[0], own[1])
                                                    : COMPUTE(decoder, "mov_b32", own[0]);
        assign(decoder, fragment->registers[element / fragment->per_register], whole, TYPE(b32));
    }
}

static Operand element_address(Decoder *decoder, const Tile *tile, int element)
{
    Row major, minor;
    for (u32 lane = 0; lane < WARP_SIZE; lane++) {
        Cell cell = fragment_cell(tile->of_b, lane, element);
        major.narrow[lane] = tile->by_columns ? cell.column : cell.row;
        minor.narrow[lane] = tile->by_columns ? cell.row : cell.column;
    }
    Operand index = COMPUTE(decoder, "mad_lo_b32", new_constant(decoder, &major, false), tile->stride,
                            new_constant(decoder, &minor, false));
    return COMPUTE(decoder, has_wide_addresses(tile->access.space) ? "mad_wide_u32" : "mad_lo_b32", index,
                   constant(decoder, tile->access.bytes, false), tile->base);
}

static void decode_transfer(Decoder *decoder, bool stores)
{
    Fragment fragment = take_fragment(decoder, stores, take_type(decoder));
    Tile tile = {.access = {.space = take_space(decoder), .bytes = fragment.type->bits / 8, .count = 1},
                 .of_b = take_one_of(decoder, "b a c d") == 0,
                 .by_columns = take_one_of(decoder, "row col") == 1};
    tile.base = read_address(decoder, argument_at(decoder, !stores), &tile.access);
    tile.stride = decoder->statement.argument_count > 2 ? read_argument(decoder, 2, "u32")
                                                        : constant(decoder, FRAGMENT_SIDE, false);
    VectorLevel vectors = decoder->program->vectors;
    Operand values[FRAGMENT_ELEMENTS] = {};
    for (int i = 0; i < MIN(fragment.elements, FRAGMENT_ELEMENTS); i++) {
        Operand address = element_address(decoder, &tile, i);
        values[i] = stores ? read_element(decoder, &fragment, i) : new_register(decoder, false);
        if (stores)
            emit_access(decoder, effect_store[vectors], tile.access, NULL, 0, (Operand[]){address, values[i]},
                        2);
        else
            emit_access(decoder, effect_load[vectors], tile.access, &values[i], 1, &address, 1);
    }
    if (!stores)
        assign_elements(decoder, &fragment, values);
}

// The types come in the order D, A, B, C; for f16 inputs wmma names only D and C.
static void decode_product(Decoder *decoder)
{
    while (take_one_of(decoder, "row col") >= 0)
        ;
    const PtxType *c = take_type(decoder), *input = take_type(decoder), *d = input;
    if (decoder->statement.word_count) {
        take_type(decoder);
        d = take_type(decoder);
    } else {
        input = TYPE(f16);
    }
    Fragment fragments[] = {take_fragment(decoder, 1, input), take_fragment(decoder, 2, input),
                            take_fragment(decoder, 3, c)};
    Fragment result = take_fragment(decoder, 0, d);
    if (input->kind != 'h' || result.elements != fragments[2].elements ||
        result.elements > FRAGMENT_ELEMENTS) {
        refuse(decoder);
        return;
    }
    Operand sources[3 * FRAGMENT_ELEMENTS], sums[FRAGMENT_ELEMENTS] = {};
    int count = 0;
    for (const Fragment *fragment = fragments; fragment < fragments + 3; fragment++)
        for (int i = 0; i < MIN(fragment->elements, FRAGMENT_ELEMENTS); i++)
            sources[count++] = convert_float(decoder, read_element(decoder, fragment, i), TYPE(f32),
                                             fragment->type, ROUND_NEAREST);
    for (int i = 0; i < result.elements; i++)
        sums[i] = new_register(decoder, false);
    Step *step = emit_step(decoder, STEP_EFFECT, sums, result.elements, sources, count);
    step->effect = effect_matrix_product[decoder->program->vectors];
    step->mode = MIN(fragments[0].elements, FRAGMENT_ELEMENTS);
    for (int i = 0; i < result.elements; i++)
        sums[i] = convert_float(decoder, sums[i], d, TYPE(f32), ROUND_NEAREST);
    assign_elements(decoder, &result, sums);
}

static void meet_whole_warp(Decoder *decoder)
{
    take_word(decoder, "sync");
    take_word(decoder, "aligned");
    emit_warp_barrier(decoder, constant(decoder, ALL_LANES, false));
}

void decode_matrix(Decoder *decoder)
{
    if (take_one_of(decoder, take_word(decoder, "wmma") ? "m16n16k16" : "m16n8k16 m16n8k8") < 0)
        refuse(decoder);
    meet_whole_warp(decoder);
    if (take_word(decoder, "mma"))
        decode_product(decoder);
    else
        decode_transfer(decoder, take_one_of(decoder, "load store") == 1);
}

// One element of an 8×8 matrix whose rows' addresses lie in the eight lanes from `first_holder`.
static Operand load_through_lanes(Decoder *decoder, const Tile *tile, u32 first_holder, int element)
{
    Row holders, offsets;
    for (u32 lane = 0; lane < WARP_SIZE; lane++) {
        Cell cell = fragment_cell(tile->of_b, lane, element);
        holders.narrow[lane] = first_holder + cell.row;
        offsets.narrow[lane] = cell.column * tile->access.bytes;
    }
    VectorLevel vectors = decoder->program->vectors;
    Operand row = new_register(decoder, false), value = new_register(decoder, false);
    Operand sources[] = {constant(decoder, ALL_LANES, false), tile->base,
                         new_constant(decoder, &holders, false), constant(decoder, WARP_SIZE - 1, false)};
    Step *shuffle = emit_step(decoder, STEP_COLLECTIVE, &row, 1, sources, G_N_ELEMENTS(sources));
    shuffle->collective = collective_shuffle[vectors];
    shuffle->mode = SHUFFLE_INDEX;
    Operand address = COMPUTE(decoder, "add_b32", row, new_constant(decoder, &offsets, false));
    emit_access(decoder, effect_load[vectors], tile->access, &value, 1, &address, 1);
    return value;
}

// ldmatrix
void decode_matrix_rows(Decoder *decoder)
{
    meet_whole_warp(decoder);
    take_space(decoder); // a generic address has the shared one in its low half
    take_one_of(decoder, "x1 x2 x4");
    Tile tile = {.access = {.space = SPACE_SHARED, .bytes = 2, .count = 1},
                 .of_b = take_word(decoder, "trans")};
    tile.base = read_address(decoder, argument_at(decoder, 1), &tile.access);
    Fragment fragment = take_fragment(decoder, 0, TYPE(f16));
    if (!g_str_equal(take_rest(decoder), "ldmatrix_m8n8_b16"))
        refuse(decoder);
    Operand values[FRAGMENT_ELEMENTS] = {};
    for (int i = 0; i < MIN(fragment.elements, FRAGMENT_ELEMENTS); i++)
        values[i] = load_through_lanes(decoder, &tile, i / 2 * 8, i % 2);
    assign_elements(decoder, &fragment, values);
}
