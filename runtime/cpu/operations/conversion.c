// Conversions, named cvt_TO_FROM. The decoder chains them for the pairs of types that are not here.
#include "runtime/cpu/operations/formats.h"
#include "runtime/cpu/operations/operations.h"

// Truncates and saturates. `limit` is the least power of two that does not fit. The value is made safe before
// the cast, since vector code casts in every lane.
#define TO_INTEGER(T, value, least, most, limit, for_nan) \
    ((value) >= (limit)                                   \
         ? (most)                                         \
         : (isnan(value) ? (T)(for_nan) : (T)((value) > (least) && (value) < (limit) ? (value) : (least))))

// Keeps what a double would round away as one sticky bit, so that rounding again is as good as rounding once.
ALWAYS_INLINE u64 with_sticky_bit(u64 bits, bool too_long)
{
    return too_long && (bits & 0x7ff) ? (bits & ~UINT64_C(0x7ff)) | 0x800 : bits;
}

// Only a NaN that comes from a double keeps its sign and payload.
ALWAYS_INLINE u32 narrowed_nan(f64 value, int fraction_bits)
{
    u32 quiet = 0x7fff >> (fraction_bits - 1) << (fraction_bits - 1);
    return (bits_of_f64(value) >> 48 & 0x8000) | quiet |
           (bits_of_f64(value) >> (52 - fraction_bits) & 0x7fff);
}

// clang-format off
#define WITH_FLOAT(X, F, nan_32) \
    UNARY(X, cvt_##F##_u32, F, u32, (F)a) \
    UNARY(X, cvt_##F##_s32, F, s32, (F)a) \
    UNARY(X, cvt_##F##_u64, F, u64, (F)a) \
    UNARY(X, cvt_##F##_s64, F, s64, (F)a) \
    UNARY(X, cvt_u32_##F, u32, F, TO_INTEGER(u32, a, 0, UINT32_MAX, 0x1p32F, nan_32)) \
    UNARY(X, cvt_s32_##F, s32, F, TO_INTEGER(s32, a, -0x1p31F, INT32_MAX, 0x1p31F, nan_32)) \
    UNARY(X, cvt_u64_##F, u64, F, TO_INTEGER(u64, a, 0, UINT64_MAX, 0x1p64F, INT64_MIN)) \
    UNARY(X, cvt_s64_##F, s64, F, TO_INTEGER(s64, a, -0x1p63F, INT64_MAX, 0x1p63F, INT64_MIN))

#define OPERATIONS(X) \
    WITH_FLOAT(X, f32, 0) \
    WITH_FLOAT(X, f64, INT32_MIN) \
    UNARY(X, cvt_u32_u8, u32, u32, a & 0xff) \
    UNARY(X, cvt_s32_s8, s32, u32, (s32)(a << 24) >> 24) \
    UNARY(X, cvt_u32_u16, u32, u32, a & 0xffff) \
    UNARY(X, cvt_s32_s16, s32, u32, (s32)(a << 16) >> 16) \
    UNARY(X, cvt_u64_u32, u64, u32, a) \
    UNARY(X, cvt_s64_s32, s64, s32, a) \
    UNARY(X, cvt_u32_u64, u32, u64, a) \
    UNARY(X, cvt_f64_f32, f64, f32, a) \
    UNARY(X, cvt_f32_f64, f32, f64, (f32)a) \
    UNARY(X, cvt_ftz_f32_f64, f32, f64, flushed_result((f32)a, (f32)(2 * a))) \
    UNARY(X, cvt_f32_f16, f32, u32, canonical_f32(f32_from_f16(a))) \
    UNARY(X, cvt_f32_bf16, f32, u32, f32_from_bf16(a)) \
    UNARY(X, cvt_f64_f16, f64, u32, f32_from_f16(a)) \
    UNARY(X, cvt_f64_bf16, f64, u32, f32_from_bf16(a)) \
    UNARY(X, cvt_f16_f64, u32, f64, f16_from_f64(a)) \
    UNARY(X, cvt_bf16_f64, u32, f64, bf16_from_f64(a)) \
    BINARY(X, keep_nan_f16, u32, u32, f64, isnan(b) ? narrowed_nan(b, 10) : a) \
    BINARY(X, keep_nan_bf16, u32, u32, f64, isnan(b) ? narrowed_nan(b, 7) : a) \
    UNARY(X, sticky_u64, u64, u64, with_sticky_bit(a, a >> 53)) \
    UNARY(X, sticky_s64, u64, s64, with_sticky_bit(a, (a < 0 ? ~a : a) >> 53))
// clang-format on

DEFINE_OPERATIONS(conversion_operations, OPERATIONS)
