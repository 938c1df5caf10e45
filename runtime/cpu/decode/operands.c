// What the arguments of an instruction stand for: registers, numbers, and the addresses of symbols.
#include "runtime/cpu/decode/decoder.h"

// Where a variable or a function is: a row, if the place is not known yet, plus an offset.
typedef struct {
    Space space;
    Operand base;
    u64 offset;
} Place;

static Operand find_register(Decoder *decoder, const char *name, const PtxType **declared)
{
    u32 index;
    const Symbol *symbol = find_symbol(decoder->scope, name, &index);
    if (!symbol || symbol->variable.space != SPACE_REGISTER)
        return NO_OPERAND;
    *declared = symbol->variable.type;
    return (symbol->place + index) * BANK_COUNT;
}

static const PtxVariable *module_shared_variable(const Ptx *ptx, const char *name)
{
    for (guint i = 0; i < ptx->variables->len; i++) {
        const PtxVariable *variable = &g_array_index(ptx->variables, PtxVariable, i);
        if (variable->space == SPACE_SHARED && g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}

static Place place_of(Decoder *decoder, const char *name)
{
    u32 index;
    const Symbol *symbol = find_symbol(decoder->scope, name, &index);
    Space space = symbol ? symbol->variable.space : SPACE_GENERIC;
    if (space == SPACE_PARAM || space == SPACE_LOCAL)
        return (Place){space, decoder->function->source->is_kernel ? NO_OPERAND : FRAME_BASE, symbol->place};
    u64 address;
    if (!symbol && module_address_of(decoder->module, name, &address))
        return (Place){SPACE_GLOBAL, NO_OPERAND, address};
    const PtxVariable *shared =
        symbol ? &symbol->variable : module_shared_variable(decoder->module->ptx, name);
    if (!shared || shared->space != SPACE_SHARED)
        return (Place){SPACE_GLOBAL, *name == '%' ? refuse_name(decoder, name) : refuse(decoder), 0};
    if (!shared->external)
        return (Place){SPACE_SHARED, NO_OPERAND, shared_address(decoder, shared)};
    decoder->dynamic_align = MAX(decoder->dynamic_align, shared->align);
    decoder->program->uses_dynamic_shared = true;
    return (Place){SPACE_SHARED, decoder->dynamic_shared, 0};
}

// One address often serves many accesses, so its low half is taken once.
static Operand resize(Decoder *decoder, Operand value, bool wide, bool wanted_wide)
{
    if (wide == wanted_wide)
        return value;
    if (wanted_wide)
        return COMPUTE(decoder, "cvt_u64_u32", value);
    const Register *known = register_of(decoder, value);
    if (!known->low_half || known->low_half_labels_passed != decoder->labels_passed) {
        Operand low_half = COMPUTE(decoder, "cvt_u32_u64", value);
        register_of(decoder, value)->low_half = low_half;
        register_of(decoder, value)->low_half_labels_passed = decoder->labels_passed;
    }
    return COMPUTE(decoder, "mov_b32", register_of(decoder, value)->low_half);
}

static Operand address_value(Decoder *decoder, const Argument *argument, bool wide)
{
    Place place = place_of(decoder, argument->word);
    place.offset += argument->offset;
    if (!place.base)
        return constant(decoder, place.offset, wide);
    return resize(decoder, COMPUTE(decoder, "add_b32", place.base, constant(decoder, place.offset, false)),
                  false, wide);
}

Operand read_operand(Decoder *decoder, const Argument *argument, const PtxType *type)
{
    const Argument *only = argument->first;
    if (argument->bracket)
        return only && !only->next && argument->bracket != '[' ? read_operand(decoder, only, type)
                                                               : refuse(decoder);
    if (g_ascii_isdigit(argument->word[0]))
        return constant(decoder, ptx_literal(argument->word, argument->negative, type) + argument->offset,
                        is_wide(type));
    const PtxType *declared = NULL;
    Operand value = find_register(decoder, argument->word, &declared);
    bool wide = declared && is_wide(declared);
    note_read(decoder, value);
    if (!value && argument->word[0] != '$' && argument->word[0] != '_')
        value = special_register(decoder, argument->word, &wide);
    if (argument->negative || (value && argument->offset))
        return refuse(decoder);
    if (!value)
        return address_value(decoder, argument, is_wide(type));
    value = resize(decoder, value, wide, is_wide(type));
    return argument->inverted ? COMPUTE(decoder, "not_b32", value) : value;
}

Operand read_argument(Decoder *decoder, int index, const char *type)
{
    return read_operand(decoder, argument_at(decoder, index), ptx_type_named(type));
}

Operand assign(Decoder *decoder, const Argument *argument, Operand value, const PtxType *type)
{
    if (argument->bracket == '{' && argument->first && !argument->first->next)
        argument = argument->first;
    if (g_str_equal(argument->word, "_"))
        return NO_OPERAND;
    const PtxType *declared;
    Operand to = find_register(decoder, argument->word, &declared);
    if (!to || (is_wide(type) && !is_wide(declared)))
        return refuse(decoder);
    if (declared->bits > type->bits)
        value = is_wide(declared) ? extend_to_64(decoder, value, type) : extend_to_32(decoder, value, type);
    emit_move(decoder, to, value);
    return to;
}

Operand result_for(Decoder *decoder, const Argument *argument, const PtxType *type)
{
    const PtxType *declared;
    Operand to = find_register(decoder, argument->word, &declared);
    if (to && is_wide(declared) == is_wide(type))
        return to;
    Assignment later = {argument, new_register(decoder, is_wide(type)), type};
    g_array_append_val(decoder->assignments, later);
    return later.value;
}

Operand read_address(Decoder *decoder, const Argument *address, Access *access)
{
    const Argument *inside = address->first;
    if (address->bracket != '[' || !inside)
        return refuse(decoder);
    if (access->space == SPACE_PARAM && !decoder->function->source->is_kernel)
        access->space = SPACE_LOCAL;
    access->offset = inside->offset;
    const PtxType *declared;
    if (g_ascii_isdigit(inside->word[0]) || find_register(decoder, inside->word, &declared))
        return read_operand(decoder, &(Argument){.word = inside->word},
                            has_wide_addresses(access->space) ? TYPE(u64) : TYPE(u32));
    Place place = place_of(decoder, inside->word);
    access->space = place.space;
    access->offset += place.offset;
    return place.base ? place.base : constant(decoder, 0, has_wide_addresses(place.space));
}
