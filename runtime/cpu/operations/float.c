// Floating-point arithmetic. The executor sets the processor's rounding mode around a step that has one.
// Approximate instructions give the nearest value that is cheap here, well inside PTX's bounds.
#include "runtime/cpu/operations/formats.h"
#include "runtime/cpu/operations/operations.h"

#define canonical_f64(value) (value)

// A NaN loses to a number, and -0 is less than +0.
#define DEFINE_EXTREME(name, T, beats, merge)                                               \
    ALWAYS_INLINE T name##_##T(T a, T b)                                                    \
    {                                                                                       \
        T tied = T##_of(bits_of_##T(a) merge bits_of_##T(b));                               \
        T winner = (a beats b) | isnan(b) ? a : b; /* NOLINT(bugprone-macro-parentheses) */ \
        return canonical_##T(a == b ? tied : winner);                                       \
    }
DEFINE_EXTREME(least, f32, <, |)
DEFINE_EXTREME(least, f64, <, |)
DEFINE_EXTREME(greatest, f32, >, &)
DEFINE_EXTREME(greatest, f64, >, &)

// Every expf comes through here, so it is a series that vectorises and not a call.
ALWAYS_INLINE f32 two_to_the(f32 x)
{
    f64 bounded = x < -200 ? -200 : (x > 200 ? 200 : x);
    f64 shifted = bounded + 0x1.8p52; // leaves the nearest integer in the low bits
    f64 t = (bounded - (shifted - 0x1.8p52)) * G_LN2;
    f64 tail = 1. / 120 + t * (1. / 720 + t * (1. / 5040 + t * (1. / 40320)));
    f64 series = 1 + t * (1 + t * (1. / 2 + t * (1. / 6 + t * (1. / 24 + t * tail))));
    return (f32)(series * power_of_two((s32)bits_of_f64(shifted)));
}

// a * b + c with an inexact result made odd, so that rounding it again is as good as rounding once.
// The product must be exact.
ALWAYS_INLINE f64 fused_to_odd(f64 a, f64 b, f64 c)
{
    f64 product = a * b, sum = product + c, from_c = sum - product;
    f64 error = (product - (sum - from_c)) + (c - from_c);
    u64 bits = bits_of_f64(sum), towards_zero = (bits ^ bits_of_f64(error)) >> 63;
    return fabs(error) > 0 ? f64_of((bits - towards_zero) | 1) : sum;
}

// The seeds of double division and square root see and give only the upper word.
ALWAYS_INLINE f64 upper_word(f64 value)
{
    u64 bits = bits_of_f64(value) & (fabs(value) < DBL_MIN ? UINT64_C(1) << 63 : UINT64_MAX << 32);
    return f64_of(isnan(value) ? (u64)INT32_MAX << 32 : bits);
}

ALWAYS_INLINE f32 flushing_fma(f32 a, f32 b, f32 c)
{
    return canonical_f32(flushed_result(fmaf(a, b, c), fmaf(2 * a, b, 2 * c)));
}

ALWAYS_INLINE u32 both_halves(u32 (*add)(u32, u32, u32, u32), u32 a, u32 b)
{
    return add(a, b, 0, 0) | add(a >> 16, b >> 16, 0, 0) << 16;
}

// clang-format off
#define OF_TYPE(X, T, f, SMALLEST) \
    BINARY(X, add_##T, T, T, T, canonical_##T(a + b)) \
    BINARY(X, sub_##T, T, T, T, canonical_##T(a - b)) \
    BINARY(X, mul_##T, T, T, T, canonical_##T(a * b)) \
    BINARY(X, div_##T, T, T, T, canonical_##T(a / b)) \
    TERNARY(X, fma_##T, T, T, T, T, canonical_##T(fma##f(a, b, c))) \
    UNARY(X, rcp_##T, T, T, canonical_##T(1 / a)) \
    UNARY(X, sqrt_##T, T, T, canonical_##T(sqrt##f(a))) \
    UNARY(X, rsqrt_approx_##T, T, T, canonical_##T((T)(1 / sqrt(a)))) \
    UNARY(X, abs_##T, T, T, canonical_##T(fabs##f(a))) \
    UNARY(X, neg_##T, T, T, canonical_##T(-a)) \
    BINARY(X, copysign_##T, T, T, T, copysign##f(b, a)) \
    BINARY(X, min_##T, T, T, T, least_##T(a, b)) \
    BINARY(X, max_##T, T, T, T, greatest_##T(a, b)) \
    BINARY(X, min_NaN_##T, T, T, T, isunordered(a, b) ? canonical_##T(NAN) : least_##T(a, b)) \
    BINARY(X, max_NaN_##T, T, T, T, isunordered(a, b) ? canonical_##T(NAN) : greatest_##T(a, b)) \
    UNARY(X, saturate_##T, T, T, a > 0 ? (a < 1 ? a : 1) : 0) \
    UNARY(X, relu_##T, T, T, a <= 0 ? 0 : a) \
    UNARY(X, rni_##T, T, T, canonical_##T(rint##f(a))) \
    UNARY(X, rzi_##T, T, T, canonical_##T(trunc##f(a))) \
    UNARY(X, rmi_##T, T, T, canonical_##T(floor##f(a))) \
    UNARY(X, rpi_##T, T, T, canonical_##T(ceil##f(a))) \
    BINARY(X, setp_eq_##T, pred, T, T, TRUTH(a == b)) \
    BINARY(X, setp_ne_##T, pred, T, T, TRUTH((a < b) | (a > b))) \
    BINARY(X, setp_lt_##T, pred, T, T, TRUTH(a < b)) \
    BINARY(X, setp_le_##T, pred, T, T, TRUTH(a <= b)) \
    BINARY(X, setp_equ_##T, pred, T, T, ~setp_ne_##T##_of(a, b, 0, 0)) \
    BINARY(X, setp_neu_##T, pred, T, T, TRUTH(a != b)) \
    BINARY(X, setp_ltu_##T, pred, T, T, ~TRUTH(a >= b)) \
    BINARY(X, setp_leu_##T, pred, T, T, ~TRUTH(a > b)) \
    BINARY(X, setp_num_##T, pred, T, T, TRUTH(!isunordered(a, b))) \
    BINARY(X, setp_nan_##T, pred, T, T, TRUTH(isunordered(a, b))) \
    UNARY(X, testp_finite_##T, pred, T, TRUTH(fabs##f(a) < INFINITY)) \
    UNARY(X, testp_infinite_##T, pred, T, TRUTH(fabs##f(a) == INFINITY)) \
    UNARY(X, testp_number_##T, pred, T, TRUTH(!isnan(a))) \
    UNARY(X, testp_notanumber_##T, pred, T, TRUTH(isnan(a) != 0)) \
    UNARY(X, testp_subnormal_##T, pred, T, TRUTH(a != 0 && fabs##f(a) < (SMALLEST))) \
    UNARY(X, testp_normal_##T, pred, T, TRUTH(isnormal(a) || a == 0))

// Atomics have no decoder to build these from plainer steps.
#define ATOMIC_SUMS(X, T) \
    BINARY(X, add_noftz_##T, u32, u32, u32, T##_from_f64((f64)f32_from_##T(a) + f32_from_##T(b))) \
    BINARY(X, add_noftz_##T##x2, u32, u32, u32, both_halves(add_noftz_##T##_of, a, b))

#define OPERATIONS(X) \
    OF_TYPE(X, f32, f, FLT_MIN) \
    OF_TYPE(X, f64, , DBL_MIN) \
    ATOMIC_SUMS(X, f16) \
    ATOMIC_SUMS(X, bf16) \
    TERNARY(X, fma_to_odd_f64, f64, f64, f64, f64, fused_to_odd(a, b, c)) \
    BINARY(X, add_ftz_f32, f32, f32, f32, canonical_f32(flushed(flushed(a) + flushed(b)))) \
    BINARY(X, sub_ftz_f32, f32, f32, f32, canonical_f32(flushed(flushed(a) - flushed(b)))) \
    BINARY(X, mul_ftz_f32, f32, f32, f32, \
           canonical_f32(flushed_result(flushed(a) * flushed(b), 2 * flushed(a) * flushed(b)))) \
    BINARY(X, div_ftz_f32, f32, f32, f32, \
           canonical_f32(flushed_result(flushed(a) / flushed(b), 2 * flushed(a) / flushed(b)))) \
    TERNARY(X, fma_ftz_f32, f32, f32, f32, f32, flushing_fma(flushed(a), flushed(b), flushed(c))) \
    UNARY(X, too_small_for_f16, f64, f64, fabs(a) < 0x1.ffep-15 ? copysign(0, a) : a) \
    UNARY(X, flush_f32, f32, f32, flushed(a)) \
    UNARY(X, flush_f16, u32, u32, a & 0x7c00 ? a : a & 0x8000) \
    UNARY(X, flush_bf16, u32, u32, a & 0x7f80 ? a : a & 0x8000) \
    BINARY(X, div_approx_f32, f32, f32, f32, canonical_f32(fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b)) \
    UNARY(X, ex2_approx_f32, f32, f32, canonical_f32(two_to_the(a))) \
    UNARY(X, lg2_approx_f32, f32, f32, canonical_f32(log2f(a))) \
    UNARY(X, sin_approx_f32, f32, f32, canonical_f32(sinf(flushed(a)))) \
    UNARY(X, cos_approx_f32, f32, f32, canonical_f32(cosf(a))) \
    UNARY(X, tanh_approx_f32, f32, f32, canonical_f32(tanhf(a))) \
    UNARY(X, rcp_approx_ftz_f64, f64, f64, upper_word(1 / upper_word(a))) \
    UNARY(X, rsqrt_approx_ftz_f64, f64, f64, upper_word(1 / sqrt(upper_word(a))))
// clang-format on

DEFINE_OPERATIONS(float_operations, OPERATIONS)
