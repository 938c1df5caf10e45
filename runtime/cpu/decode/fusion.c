// ptxas fuses a product with the sums that use it, if neither names its rounding and nothing else uses it.
// The first decoding of a function fuses all it can, and counts uses; if that was too much, there is a
// second.
#include "runtime/cpu/decode/decoder.h"

static ProductUses *uses_of(Decoder *decoder, const Product *product)
{
    return &g_array_index(decoder->product_uses, ProductUses, product->number);
}

Product offer_product(Decoder *decoder, const PtxType *type, const Operand factors[2])
{
    Product product = {type, COMPUTE_AS(decoder, "mov", type, factors[0]),
                       COMPUTE_AS(decoder, "mov", type, factors[1]), decoder->product_count++,
                       decoder->labels_passed};
    if (product.number == decoder->product_uses->len)
        g_array_set_size(decoder->product_uses, decoder->product_count);
    return uses_of(decoder, &product)->kept_apart ? (Product){} : product;
}

void note_read(Decoder *decoder, Operand operand)
{
    const Product *product = &register_of(decoder, operand)->product;
    if (product->type)
        uses_of(decoder, product)->reads++;
}

static Product take_product(Decoder *decoder, const PtxType *type, Operand operand)
{
    Product product = is_register(operand) ? register_of(decoder, operand)->product : (Product){};
    if (product.type != type || product.labels_passed != decoder->labels_passed)
        return (Product){};
    uses_of(decoder, &product)->fusing_reads++;
    return product;
}

static Operand negated(Decoder *decoder, Operand value, const PtxType *type)
{
    u64 sign = type->half ? 0x80008000 : UINT64_C(1) << (type->bits - 1);
    return COMPUTE_AS(decoder, "xor", type, value, constant(decoder, sign, is_wide(type)));
}

Product negate_product(Decoder *decoder, const PtxType *type, Operand operand)
{
    Product product = take_product(decoder, type, operand);
    if (product.type)
        product.a = negated(decoder, product.a, type);
    return product;
}

bool fuse_product(Decoder *decoder, const PtxType *type, bool subtracts, Operand sources[3])
{
    Product left = take_product(decoder, type, sources[0]), right = take_product(decoder, type, sources[1]);
    if (left.type) {
        sources[2] = subtracts ? negated(decoder, sources[1], type) : sources[1];
        sources[0] = left.a;
        sources[1] = left.b;
    } else if (right.type) {
        sources[2] = sources[0];
        sources[0] = subtracts ? negated(decoder, right.a, type) : right.a;
        sources[1] = right.b;
    }
    return left.type || right.type;
}

bool fused_too_much(Decoder *decoder)
{
    bool any = false;
    for (guint i = 0; i < decoder->product_uses->len; i++) {
        ProductUses *uses = &g_array_index(decoder->product_uses, ProductUses, i);
        uses->kept_apart = uses->reads > uses->fusing_reads;
        any |= uses->kept_apart && uses->fusing_reads;
    }
    return any;
}
