// Moves and conversions. Each conversion is a short chain of operations in which only one link rounds.
#include "runtime/cpu/decode/decoder.h"

typedef struct {
    const PtxType *to, *from;
    FloatMode mode;
    int to_integral; // a Rounding, or -1
} Conversion;

FloatMode take_float_mode(Decoder *decoder, const PtxType *type)
{
    return (FloatMode){.rounding = take_one_of(decoder, "rn rz rm rp"),
                       .flushes = !is_wide(type) && take_word(decoder, "ftz"),
                       .saturates = take_word(decoder, "sat"),
                       .relu = take_word(decoder, "relu")};
}

Operand rounded(Decoder *decoder, Operand just_computed, int rounding)
{
    if (just_computed)
        last_step(decoder)->mode = MAX(rounding, ROUND_NEAREST);
    return just_computed;
}

Operand flush(Decoder *decoder, Operand value, const PtxType *type)
{
    return COMPUTE_AS(decoder, "flush", type, value);
}

Operand limit_float(Decoder *decoder, Operand value, const PtxType *type, FloatMode mode)
{
    if (mode.saturates)
        return COMPUTE_AS(decoder, "saturate", type, value);
    return mode.relu ? COMPUTE_AS(decoder, "relu", type, value) : value;
}

static Operand convert_directly(Decoder *decoder, Operand value, const PtxType *to, const PtxType *from,
                                int rounding)
{
    g_autofree char *name = g_strjoin("_", "cvt", to->name, from->name, NULL);
    return rounded(decoder, COMPUTE(decoder, name, value), rounding);
}

Operand convert_float(Decoder *decoder, Operand value, const PtxType *to, const PtxType *from, int rounding)
{
    if (to == from)
        return value;
    if (to->kind == 'h' && !is_wide(from)) {
        value = convert_directly(decoder, value, TYPE(f64), from, ROUND_NEAREST);
        from = TYPE(f64);
    }
    return convert_directly(decoder, value, to, from, rounding);
}

// The type of 32 or 64 bits that holds all values of an integer type.
static const PtxType *container(const PtxType *type)
{
    if (is_wide(type))
        return type->kind == 's' ? TYPE(s64) : TYPE(u64);
    return type->kind == 's' ? TYPE(s32) : TYPE(u32);
}

static u64 greatest(const PtxType *type)
{
    u64 all_ones = type->bits == 8    ? UINT8_MAX
                   : type->bits == 16 ? UINT16_MAX
                   : is_wide(type)    ? UINT64_MAX
                                      : UINT32_MAX;
    return type->kind == 's' ? all_ones / 2 : all_ones;
}

// The value fills a row of `from`.
static Operand clamp_integer(Decoder *decoder, Operand value, const PtxType *to, const PtxType *from)
{
    u64 most = greatest(to);
    bool wide = is_wide(from);
    if (most < greatest(from))
        value = COMPUTE_AS(decoder, "min", from, value, constant(decoder, most, wide));
    if (from->kind == 's' && (to->kind != 's' || to->bits < from->bits))
        value = COMPUTE_AS(decoder, "max", from, value, constant(decoder, to->kind == 's' ? ~most : 0, wide));
    return value;
}

static Operand integer_to_integer(Decoder *decoder, Operand value, Conversion conversion)
{
    const PtxType *to = conversion.to, *from = container(conversion.from);
    if (conversion.mode.saturates || to->bits > conversion.from->bits)
        value = extend_to_32(decoder, value, conversion.from);
    if (conversion.mode.saturates)
        value = clamp_integer(decoder, value, to, from);
    if (is_wide(to))
        return extend_to_64(decoder, value, from);
    return is_wide(from) ? COMPUTE(decoder, "cvt_u32_u64", value) : value;
}

static Operand integer_to_float(Decoder *decoder, Operand value, Conversion conversion)
{
    const PtxType *to = conversion.to, *from = container(conversion.from);
    const PtxType *working = to->kind == 'h' ? TYPE(f64) : to;
    // The same thing, but a compiler may convert unsigned numbers by a subtraction, which rounds 0 down to
    // -0.
    if (from->kind != 's' && conversion.mode.rounding == ROUND_DOWN)
        conversion.mode.rounding = ROUND_ZERO;
    value = extend_to_32(decoder, value, conversion.from);
    if (working != to && is_wide(from))
        value = COMPUTE_AS(decoder, "sticky", from, value);
    value = convert_directly(decoder, value, working, from, conversion.mode.rounding);
    return convert_float(decoder, limit_float(decoder, value, working, conversion.mode), to, working,
                         conversion.mode.rounding);
}

static Operand to_integer(Decoder *decoder, Operand real, const PtxType *to, const PtxType *from)
{
    Operand value = convert_directly(decoder, real, container(to), from, ROUND_NEAREST);
    value = clamp_integer(decoder, value, to, container(to));
    if (!is_wide(from) || to->bits >= 32 || to->kind == 's')
        return value;
    // A double's NaN gives the top bit at any width.
    Operand top_bit = constant(decoder, to->bits == 8 ? 0x80 : 0x8000, false);
    return COMPUTE(decoder, "selp_b32", top_bit, value, COMPUTE(decoder, "testp_notanumber_f64", real));
}

static Operand from_float(Decoder *decoder, Operand value, Conversion conversion)
{
    static const char *const integral[] = {"rni", "rzi", "rmi", "rpi"};
    const PtxType *to = conversion.to, *from = conversion.from;
    const PtxType *working = from->kind == 'h' ? TYPE(f32) : from;
    if (conversion.mode.flushes && from->kind == 'f' && !is_wide(from))
        value = COMPUTE(decoder, "sub_ftz_f32", value, constant(decoder, 0, false)); // which tidies a NaN too
    value = convert_float(decoder, value, working, from, ROUND_NEAREST);
    if (conversion.to_integral >= 0 && (is_float(to) || conversion.to_integral != ROUND_ZERO))
        value = COMPUTE_AS(decoder, integral[conversion.to_integral], working, value);
    if (!is_float(to))
        return to_integer(decoder, value, to, working);
    Operand limited = limit_float(decoder, value, working, conversion.mode);
    if (conversion.mode.flushes && to == TYPE(f32) && is_wide(from))
        return rounded(decoder, COMPUTE(decoder, "cvt_ftz_f32_f64", limited), conversion.mode.rounding);
    value = convert_float(decoder, limited, to, working, conversion.mode.rounding);
    if (to->kind == 'h' && is_wide(from))
        return COMPUTE_AS(decoder, "keep_nan", to, value, limited);
    return conversion.mode.flushes && to == TYPE(f32) ? flush(decoder, value, to) : value;
}

static Operand convert_argument(Decoder *decoder, int index, Conversion conversion)
{
    Operand value = read_argument(decoder, index, conversion.from->name);
    if (is_float(conversion.from))
        return from_float(decoder, value, conversion);
    return (is_float(conversion.to) ? integer_to_float : integer_to_integer)(decoder, value, conversion);
}

void decode_convert(Decoder *decoder)
{
    take_word(decoder, "cvt");
    Conversion conversion = {.from = take_type(decoder)};
    const PtxType *to = conversion.to = take_type(decoder);
    conversion.mode = take_float_mode(decoder, TYPE(f32));
    conversion.to_integral = take_one_of(decoder, "rni rzi rmi rpi");
    if (to->half)
        conversion.to = ptx_type_named(to->half);
    Operand value = convert_argument(decoder, 1, conversion);
    if (to->half)
        value = COMPUTE(decoder, "pack_16", convert_argument(decoder, 2, conversion), value);
    assign(decoder, argument_at(decoder, 0), value, to);
}

static const PtxType *bits_type(int bits)
{
    return bits == 8 ? TYPE(b8) : bits == 16 ? TYPE(b16) : bits == 32 ? TYPE(b32) : TYPE(b64);
}

static Operand pack(Decoder *decoder, const Argument *const *items, int count, int bits)
{
    if (count == 1)
        return read_operand(decoder, items[0], bits_type(bits));
    Operand low = pack(decoder, items, count / 2, bits / 2);
    Operand high = pack(decoder, items + count / 2, count / 2, bits / 2);
    return COMPUTE(decoder, bits == 64 ? "pack_32" : bits == 32 ? "pack_16" : "pack_8", low, high);
}

static void unpack(Decoder *decoder, const Argument *const *items, int count, Operand whole,
                   const PtxType *type)
{
    int bits = type->bits / count;
    for (int i = 0; i < count; i++) {
        Operand part =
            i ? COMPUTE_AS(decoder, "shr", type, whole, constant(decoder, i * bits, false)) : whole;
        part = COMPUTE(decoder, is_wide(type) ? "cvt_u32_u64" : "mov_b32", part);
        assign(decoder, items[i], part, bits_type(bits));
    }
}

void decode_move(Decoder *decoder)
{
    take_word(decoder, "mov");
    const PtxType *type = take_type(decoder);
    const Argument *to[MAX_ITEMS], *from[MAX_ITEMS];
    int to_count = items_of(decoder, argument_at(decoder, 0), to);
    int from_count = items_of(decoder, argument_at(decoder, 1), from);
    int parts = to_count * from_count;
    if (parts != 1 && ((parts != 2 && parts != 4) || type->bits / parts < 8)) {
        refuse(decoder);
        return;
    }
    Operand value =
        from_count == 1 ? read_operand(decoder, from[0], type) : pack(decoder, from, from_count, type->bits);
    if (to_count == 1)
        assign(decoder, to[0], value, type);
    else
        unpack(decoder, to, to_count, value, type);
}
