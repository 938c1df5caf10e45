// Instructions that only compute. An operation exists for 32 and 64 bits; this builds the other forms from
// it: pairs half by half, 16-bit integers in 32 bits, and small floats in doubles.
#include "runtime/cpu/decode/decoder.h"

typedef struct {
    const char *name;
    const PtxType *type;
    FloatMode mode;
    Operand sources[MAX_SOURCES];
    int count;
} Form;

static const PtxType *working_type(const PtxType *type)
{
    if (type->kind == 'h')
        return TYPE(f64);
    if (type->bits == 16 || type->half)
        return type->kind == 's' ? TYPE(s32) : TYPE(u32);
    return type;
}

// An approximate instruction with no operation of its own gets the exact one.
static const Operation *operation_or_exact(const char *name, const PtxType *type)
{
    const Operation *operation = find_operation(name, type);
    if (operation || !IS_ANY_OF(name, "div_full", "rcp_approx", "sqrt_approx"))
        return operation;
    g_autofree char *exact = g_strndup(name, strcspn(name, "_"));
    return find_operation(exact, type);
}

static bool gives_predicate(const Form *form)
{
    return g_str_has_prefix(form->name, "setp_") || g_str_has_prefix(form->name, "testp_");
}

static Operand compute_float(Decoder *decoder, Form form)
{
    const PtxType *type = form.type, *working = working_type(type);
    if (type->kind == 'h' && g_str_has_suffix(form.name, "_approx"))
        working = TYPE(f32);
    if (type == TYPE(bf16) && g_str_equal(form.name, "fma"))
        form.name = "fma_to_odd";
    g_autofree char *flushing =
        form.mode.flushes && type == working ? g_strconcat(form.name, "_ftz", NULL) : NULL;
    if (flushing && find_operation(flushing, type)) {
        form.name = flushing;
        form.mode.flushes = false;
    }
    for (int i = 0; i < form.count; i++) {
        Operand source = form.mode.flushes ? flush(decoder, form.sources[i], type) : form.sources[i];
        form.sources[i] = convert_float(decoder, source, working, type, ROUND_NEAREST);
    }
    Operand value = emit_operation(decoder, operation_or_exact(form.name, working), form.sources);
    if (gives_predicate(&form))
        return value;
    value = rounded(decoder, value, form.mode.rounding);
    if (form.mode.flushes && type == TYPE(f16) && is_wide(working))
        value = COMPUTE(decoder, "too_small_for_f16", value);
    value =
        convert_float(decoder, limit_float(decoder, value, working, form.mode), type, working, ROUND_NEAREST);
    return form.mode.flushes ? flush(decoder, value, type) : value;
}

static Operand compute_short(Decoder *decoder, Form form)
{
    bool high = g_str_equal(form.name, "mul_hi");
    if (!IS_ANY_OF(form.name, "add", "sub", "mul_lo", "mad_lo", "neg", "and", "or", "xor", "not", "shl"))
        for (int i = 0; i < MIN(form.count, g_str_equal(form.name, "shr") ? 1 : 2); i++)
            form.sources[i] = extend_to_32(decoder, form.sources[i], form.type);
    if (g_str_equal(form.name, "mad_hi"))
        return refuse(decoder);
    if (high || g_str_has_suffix(form.name, "_wide"))
        form.name = g_str_has_prefix(form.name, "mul") ? "mul_lo" : "mad_lo";
    Operand value = emit_operation(decoder, find_operation(form.name, working_type(form.type)), form.sources);
    return high ? COMPUTE(decoder, "shr_b32", value, constant(decoder, 16, false)) : value;
}

static Operand compute_scalar(Decoder *decoder, Form form)
{
    if (is_float(form.type))
        return compute_float(decoder, form);
    Operand value = form.type->bits == 16
                        ? compute_short(decoder, form)
                        : emit_operation(decoder, find_operation(form.name, form.type), form.sources);
    return form.mode.relu ? COMPUTE(decoder, "max_s32", value, constant(decoder, 0, false)) : value;
}

static Operand compute_half(Decoder *decoder, Form form, bool upper)
{
    form.type = ptx_type_named(form.type->half);
    for (int i = 0; upper && i < form.count; i++)
        form.sources[i] = COMPUTE(decoder, "shr_b32", form.sources[i], constant(decoder, 16, false));
    return compute_scalar(decoder, form);
}

static Operand compute_form(Decoder *decoder, Form form)
{
    if (!form.type->half)
        return compute_scalar(decoder, form);
    Operand low = compute_half(decoder, form, false), high = compute_half(decoder, form, true);
    return COMPUTE(decoder, "pack_16", low, high);
}

static void decode_float_arithmetic(Decoder *decoder, Form form)
{
    Product product = {};
    if (form.mode.rounding < 0 && !decoder->module->ptx->debug) {
        if (g_str_equal(form.name, "mul") && !form.mode.saturates) {
            product = offer_product(decoder, form.type, form.sources);
        } else if (g_str_equal(form.name, "neg")) {
            product = negate_product(decoder, form.type, form.sources[0]);
        } else if (IS_ANY_OF(form.name, "add", "sub") &&
                   fuse_product(decoder, form.type, form.name[0] == 's', form.sources)) {
            form.name = "fma";
            form.count = 3;
            decoder->statement.is_fused = true;
        }
    }
    Operand value = compute_form(decoder, form);
    Operand to =
        assign(decoder, argument_at(decoder, 0), value, gives_predicate(&form) ? TYPE(pred) : form.type);
    if (to && !decoder->statement.guard)
        register_of(decoder, to)->product = product;
}

// add.cc, addc, sub.cc, subc, mad.cc and madc.
static void decode_with_carry(Decoder *decoder, const PtxType *type, bool carries_out)
{
    static const char *const products[] = {"mul_lo", "mul_hi"};
    int which = take_one_of(decoder, "add addc sub subc mad madc");
    bool subtracts = which / 2 == 1, multiplies = which / 2 == 2;
    Operand a = read_argument(decoder, 1, type->name), b = read_argument(decoder, 2, type->name);
    if (multiplies) {
        a = COMPUTE_AS(decoder, products[take_one_of(decoder, "lo hi") == 1], type, a, b);
        b = read_argument(decoder, 3, type->name);
    }
    Operand carry = which % 2 ? decoder->carry : constant(decoder, 0, false);
    carry = is_wide(type) ? extend_to_64(decoder, carry, TYPE(u32)) : carry;
    const char *name = subtracts ? "sub" : "add";
    Operand value = COMPUTE_AS(decoder, name, type, COMPUTE_AS(decoder, name, type, a, b), carry);
    if (carries_out)
        emit_move(decoder, decoder->carry,
                  COMPUTE_AS(decoder, subtracts ? "borrow" : "carry", type, a, b, carry));
    assign(decoder, argument_at(decoder, 0), value, type);
}

// Reads the sources as the operation wants them, and gives the type of the result.
static const PtxType *read_sources(Decoder *decoder, Form *form)
{
    const PtxType *type = form->type, *working = working_type(type);
    const Operation *operation = operation_or_exact(form->name, working);
    if (!operation && type->kind == 'h')
        operation = find_operation(form->name, TYPE(f32));
    for (; operation && form->count < MAX_SOURCES; form->count++) {
        const PtxType *wanted = ptx_type_named(operation->sources[form->count]);
        if (!wanted)
            break;
        form->sources[form->count] = read_operand(decoder, argument_at(decoder, form->count + 1),
                                                  working == type ? wanted : TYPE(b32));
    }
    if (!operation || decoder->statement.argument_count != form->count + 1 ||
        argument_at(decoder, 0)->second) {
        refuse(decoder);
        return type;
    }
    if (working == type)
        return ptx_type_named(operation->result);
    return g_str_has_suffix(form->name, "_wide") ? working : type;
}

void decode_arithmetic(Decoder *decoder)
{
    Form form = {.type = take_type(decoder), .mode.rounding = -1};
    const char *opcode = decoder->statement.words[0];
    bool carries_out = take_word(decoder, "cc");
    if (carries_out || IS_ANY_OF(opcode, "addc", "subc", "madc")) {
        decode_with_carry(decoder, form.type, carries_out);
        return;
    }
    if (g_str_equal(opcode, "selp")) // it moves bits, whatever they mean
        form.type = is_wide(form.type) ? TYPE(b64) : TYPE(b32);
    if (is_float(form.type))
        form.mode = take_float_mode(decoder, form.type);
    else
        form.mode.relu = take_word(decoder, "relu");
    form.name = take_rest(decoder);
    if (g_str_equal(form.name, "mad"))
        form.name = "fma";
    const PtxType *result = read_sources(decoder, &form);
    if (is_float(form.type))
        decode_float_arithmetic(decoder, form);
    else
        assign(decoder, argument_at(decoder, 0), compute_form(decoder, form), result);
}

static Form take_comparison(Decoder *decoder)
{
    static const struct {
        const char *word, *operation;
        bool swapped;
    } comparisons[] = {
        {"eq", "setp_eq", false},   {"ne", "setp_ne", false},   {"lt", "setp_lt", false},
        {"le", "setp_le", false},   {"gt", "setp_lt", true},    {"ge", "setp_le", true},
        {"lo", "setp_lt", false},   {"ls", "setp_le", false},   {"hi", "setp_lt", true},
        {"hs", "setp_le", true},    {"equ", "setp_equ", false}, {"neu", "setp_neu", false},
        {"ltu", "setp_ltu", false}, {"leu", "setp_leu", false}, {"gtu", "setp_ltu", true},
        {"geu", "setp_leu", true},  {"num", "setp_num", false}, {"nan", "setp_nan", false},
    };
    Form form = {.name = "", .type = take_type(decoder), .count = 2};
    form.mode.flushes = take_word(decoder, "ftz");
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons) && !*form.name; i++) {
        if (!take_word(decoder, comparisons[i].word))
            continue;
        form.name = comparisons[i].operation;
        form.sources[comparisons[i].swapped] = read_argument(decoder, 1, form.type->name);
        form.sources[!comparisons[i].swapped] = read_argument(decoder, 2, form.type->name);
    }
    return form;
}

// What `set` writes for true.
static u64 truth_as(const PtxType *type)
{
    const char *name = type->half ? type->half : type->name;
    if (!is_float(type))
        return UINT32_MAX;
    return g_str_equal(name, "f16") ? 0x3c00 : g_str_equal(name, "bf16") ? 0x3f80 : bits_of_f32(1);
}

// setp gives p|q: a result and its opposite, or the results for the two halves of a pair. set gives numbers.
void decode_compare(Decoder *decoder)
{
    static const char *const combiners[] = {"and_b32", "or_b32", "xor_b32"};
    bool as_number = take_one_of(decoder, "setp set") == 1;
    Form form = take_comparison(decoder);
    const PtxType *type = as_number ? take_type(decoder) : TYPE(pred);
    const Argument *to = argument_at(decoder, 0);
    bool pair = form.type->half;
    Operand truths[2] = {pair ? compute_half(decoder, form, false) : compute_scalar(decoder, form)};
    if (pair || to->second)
        truths[1] = pair ? compute_half(decoder, form, true) : COMPUTE(decoder, "not_b32", truths[0]);
    int combiner = take_one_of(decoder, "and or xor");
    for (int i = 0; i < 2 && truths[i]; i++) {
        if (combiner >= 0)
            truths[i] = COMPUTE(decoder, combiners[combiner], truths[i], read_argument(decoder, 3, "pred"));
        if (as_number)
            truths[i] = COMPUTE(decoder, "and_b32", truths[i], constant(decoder, truth_as(type), false));
    }
    if (to->second)
        assign(decoder, to->second, truths[1], type);
    assign(decoder, to, as_number && pair ? COMPUTE(decoder, "pack_16", truths[0], truths[1]) : truths[0],
           type);
}

void decode_select_by_sign(Decoder *decoder)
{
    take_word(decoder, "slct");
    Form form = {.name = "setp_le", .type = take_type(decoder), .count = 2};
    form.mode.flushes = take_word(decoder, "ftz");
    form.sources[0] = constant(decoder, 0, false);
    form.sources[1] = read_argument(decoder, 3, form.type->name);
    const PtxType *type = take_type(decoder);
    Operand a = read_argument(decoder, 1, type->name), b = read_argument(decoder, 2, type->name);
    assign(decoder, argument_at(decoder, 0),
           COMPUTE_AS(decoder, "selp", type, a, b, compute_scalar(decoder, form)), type);
}
