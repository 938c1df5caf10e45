// Integer arithmetic and comparisons. Nothing here may trap or be undefined in C, whatever the lanes hold.
#include "runtime/cpu/operations/operations.h"

typedef unsigned __int128 u128;
typedef __int128 s128;

// Doubles divide 32-bit numbers exactly, and do so in vectors.
ALWAYS_INLINE u32 quotient_u32(u32 a, u32 b)
{
    return (u32)((f64)a / (f64)(b | (b == 0)));
}

ALWAYS_INLINE u32 quotient_s32(s32 a, s32 b)
{
    f64 quotient = (f64)a / (f64)(b | (b == 0));
    return (s32)(quotient > INT32_MAX ? INT32_MIN : quotient);
}

ALWAYS_INLINE u64 quotient_u64(u64 a, u64 b)
{
    return a / (b | (b == 0));
}

ALWAYS_INLINE u64 quotient_s64(s64 a, s64 b)
{
    return b == -1 ? -(u64)a : (u64)(a / (b | (b == 0)));
}

ALWAYS_INLINE s64 low_24_bits(u32 value, bool is_signed)
{
    return is_signed ? (s32)(value << 8) >> 8 : (s32)(value & 0xffffff);
}

// Part `index` of a word that is cut into parts of `bits`.
ALWAYS_INLINE u32 part(u32 word, int index, int bits, bool is_signed)
{
    u32 at_top = word << (32 - bits * (index + 1));
    return is_signed ? (u32)((s32)at_top >> (32 - bits)) : at_top >> (32 - bits);
}

ALWAYS_INLINE u32 dot_2(u32 a, int a_bits, bool a_signed, u32 b, bool b_signed)
{
    return part(a, 0, a_bits, a_signed) * part(b, 0, 8, b_signed) +
           part(a, 1, a_bits, a_signed) * part(b, 1, 8, b_signed);
}

// The absolute differences of the unsigned parts of two words, side by side or summed.
ALWAYS_INLINE u32 differences(u32 a, u32 b, int bits, bool summed)
{
    u32 all = 0;
    for (int i = 0; i < 32 / bits; i++)
        all += (u32)abs((s32)(part(a, i, bits, false) - part(b, i, bits, false))) << (summed ? 0 : i * bits);
    return all;
}

// From its lowest bit, an mbarrier has the arrivals still due, the bytes still due, the arrivals that each
// phase needs, and the phase. Bytes may come before they are expected, so their count wraps.
enum { BYTES_DUE_AT = 21, NEEDED_AT = 42, BARRIER_FIELD = (1 << 21) - 1 };

ALWAYS_INLINE u64 next_phase_if_complete(u64 barrier)
{
    bool is_complete = !(barrier << (64 - NEEDED_AT));
    return is_complete ? (barrier ^ UINT64_C(1) << 63) | (barrier >> NEEDED_AT & BARRIER_FIELD) : barrier;
}

ALWAYS_INLINE u64 after_arrivals(u64 barrier, u64 count)
{
    return count ? next_phase_if_complete(barrier - count) : barrier;
}

ALWAYS_INLINE u64 with_bytes_due(u64 barrier, u64 more)
{
    const u64 field = (u64)BARRIER_FIELD << BYTES_DUE_AT;
    return next_phase_if_complete((barrier & ~field) | ((barrier + (more << BYTES_DUE_AT)) & field));
}

// clang-format off
#define OF_WIDTH(X, bits, U, S) \
    BINARY(X, add_b##bits, U, U, U, a + b) \
    BINARY(X, sub_b##bits, U, U, U, a - b) \
    BINARY(X, mul_lo_b##bits, U, U, U, a * b) \
    TERNARY(X, mad_lo_b##bits, U, U, U, U, a * b + c) \
    UNARY(X, neg_s##bits, U, U, -a) \
    UNARY(X, abs_s##bits, U, S, a < 0 ? -(U)a : (U)a) \
    BINARY(X, setp_eq_b##bits, pred, U, U, TRUTH(a == b)) \
    BINARY(X, setp_ne_b##bits, pred, U, U, TRUTH(a != b)) \
    /* The carry out of a + b + c, and the borrow out of a - b - c. */ \
    TERNARY(X, carry_b##bits, u32, U, U, U, (U)(a + b) < a || (U)(a + b + c) < c) \
    TERNARY(X, borrow_b##bits, u32, U, U, U, a < b || (U)(a - b) < c)

// Division by zero gives all ones, as on the hardware.
#define OF_TYPE(X, T, U, Double, bits) \
    BINARY(X, mul_hi_##T, U, T, T, (Double)a * b >> (bits)) \
    TERNARY(X, mad_hi_##T, U, T, T, U, (U)((Double)a * b >> (bits)) + c) \
    BINARY(X, div_##T, U, T, T, quotient_##T(a, b) | -(U)(b == 0)) \
    BINARY(X, rem_##T, U, T, T, ((U)a - quotient_##T(a, b) * (U)b) | -(U)(b == 0)) \
    BINARY(X, min_##T, T, T, T, MIN(a, b)) \
    BINARY(X, max_##T, T, T, T, MAX(a, b)) \
    TERNARY(X, sad_##T, U, T, T, U, (a < b ? (U)b - (U)a : (U)a - (U)b) + c) \
    BINARY(X, setp_lt_##T, pred, T, T, TRUTH(a < b)) \
    BINARY(X, setp_le_##T, pred, T, T, TRUTH(a <= b))

#define OF_32_BITS(X, T, Double, is_signed) \
    BINARY(X, mul_wide_##T, u64, T, T, (Double)a * b) \
    TERNARY(X, mad_wide_##T, u64, T, T, u64, (u64)((Double)a * b) + c) \
    BINARY(X, mul24_lo_##T, u32, u32, u32, low_24_bits(a, is_signed) * low_24_bits(b, is_signed)) \
    BINARY(X, mul24_hi_##T, u32, u32, u32, low_24_bits(a, is_signed) * low_24_bits(b, is_signed) >> 16) \
    TERNARY(X, mad24_lo_##T, u32, u32, u32, u32, mul24_lo_##T##_of(a, b, 0, 0) + c) \
    TERNARY(X, mad24_hi_##T, u32, u32, u32, u32, mul24_hi_##T##_of(a, b, 0, 0) + c)

#define DOT_PRODUCTS(X, types, a_signed, b_signed) \
    TERNARY(X, dp4a_##types, u32, u32, u32, u32, \
            dot_2(a, 8, a_signed, b, b_signed) + dot_2(a >> 16, 8, a_signed, b >> 16, b_signed) + c) \
    TERNARY(X, dp2a_lo_##types, u32, u32, u32, u32, dot_2(a, 16, a_signed, b, b_signed) + c) \
    TERNARY(X, dp2a_hi_##types, u32, u32, u32, u32, dot_2(a, 16, a_signed, b >> 16, b_signed) + c)

// The only video instructions that the SIMD intrinsics still become.
#define DIFFERENCES(X, parts) \
    TERNARY(X, vabsdiff##parts##_u32_u32_u32, u32, u32, u32, u32, differences(a, b, 32 / (parts), false)) \
    TERNARY(X, vabsdiff##parts##_u32_u32_add_u32, u32, u32, u32, u32, differences(a, b, 32 / (parts), true) + c)

#define OPERATIONS(X) \
    DIFFERENCES(X, 2) \
    DIFFERENCES(X, 4) \
    OF_WIDTH(X, 32, u32, s32) \
    OF_WIDTH(X, 64, u64, s64) \
    OF_TYPE(X, u32, u32, u64, 32) \
    OF_TYPE(X, s32, u32, s64, 32) \
    OF_TYPE(X, u64, u64, u128, 64) \
    OF_TYPE(X, s64, u64, s128, 64) \
    OF_32_BITS(X, u32, u64, false) \
    OF_32_BITS(X, s32, s64, true) \
    DOT_PRODUCTS(X, u32_u32, false, false) \
    DOT_PRODUCTS(X, u32_s32, false, true) \
    DOT_PRODUCTS(X, s32_u32, true, false) \
    DOT_PRODUCTS(X, s32_s32, true, true) \
    BINARY(X, add_sat_s32, s32, s32, s32, CLAMP((s64)a + b, INT32_MIN, INT32_MAX)) \
    BINARY(X, sub_sat_s32, s32, s32, s32, CLAMP((s64)a - b, INT32_MIN, INT32_MAX)) \
    /* What atomics make of the value `a` in memory. */ \
    BINARY(X, inc_u32, u32, u32, u32, a >= b ? 0 : a + 1) \
    BINARY(X, dec_u32, u32, u32, u32, a == 0 || a > b ? b : a - 1) \
    BINARY(X, barrier_init, u64, u64, u64, b << NEEDED_AT | b) \
    BINARY(X, barrier_arrive, u64, u64, u64, after_arrivals(a, b)) \
    BINARY(X, barrier_arrive_and_drop, u64, u64, u64, after_arrivals(a - (b << NEEDED_AT), b)) \
    BINARY(X, barrier_expect_bytes, u64, u64, u64, with_bytes_due(a, b)) \
    BINARY(X, barrier_complete_bytes, u64, u64, u64, with_bytes_due(a, -b)) \
    BINARY(X, exch_b64, u64, u64, u64, b) \
    TERNARY(X, cas_b64, u64, u64, u64, u64, a == b ? c : a)
// clang-format on

DEFINE_OPERATIONS(integer_operations, OPERATIONS)
