// Floating-point formats, without branches so that loops over them vectorise. Floats smaller than f32 are
// worked on as doubles, which hold their sums and products closely enough to round once more.
#pragma once

#include <float.h>
#include <math.h>

#include "runtime/cpu/lanes.h"

// A GPU has one f32 NaN, whatever went in.
ALWAYS_INLINE f32 canonical_f32(f32 value)
{
    return isnan(value) ? f32_of(INT32_MAX) : value;
}

ALWAYS_INLINE f32 flushed(f32 value)
{
    u32 bits = bits_of_f32(value);
    return f32_of(bits & 0x7f800000 ? bits : bits & 0x80000000);
}

// A result is flushed if it is too small before it is rounded to a subnormal, which twice the result shows.
ALWAYS_INLINE f32 flushed_result(f32 result, f32 twice)
{
    return fabsf(twice) < 2 * FLT_MIN ? copysignf(0, result) : flushed(result);
}

ALWAYS_INLINE f64 power_of_two(s64 exponent)
{
    return f64_of((u64)(exponent + 1023) << 52);
}

ALWAYS_INLINE f32 f32_from_f16(u32 bits)
{
    u32 shifted = (bits & 0x7fff) << 13;
    u32 subnormal = bits_of_f32((f32)(s32)(bits & 0x3ff) * 0x1p-24F);
    u32 normal = shifted + (shifted >= 31 << 23 ? 224 << 23 : 112 << 23);
    return f32_of((shifted < 1 << 23 ? subnormal : normal) | (bits & 0x8000) << 16);
}

ALWAYS_INLINE f32 f32_from_bf16(u32 bits)
{
    return f32_of(bits << 16);
}

// Rounds to a 16-bit format in the processor's rounding mode: adding a large number pushes the unwanted bits
// off the end, and scaling up makes the processor choose between infinity and the largest finite value.
ALWAYS_INLINE u32 narrowed(f64 value, int fraction_bits)
{
    const s64 bias = (1 << (14 - fraction_bits)) - 1, infinity = 0x7fff >> fraction_bits << fraction_bits;
    s64 exponent = (s64)(bits_of_f64(value) >> 52 & 0x7ff) - 1023;
    exponent = MIN(MAX(exponent, 1 - bias), bias + 1);
    f64 large = copysign(power_of_two(exponent + 52 - fraction_bits), value);
    s64 units = (s64)(bits_of_f64(value + large) - bits_of_f64(large));
    s64 magnitude = ((exponent + bias - 1) << fraction_bits) + units;
    s64 beyond = fabs(value * power_of_two(1023 - bias)) > DBL_MAX ? infinity : infinity - 1;
    magnitude = exponent > bias ? beyond : magnitude;
    return isnan(value) ? 0x7fff : magnitude | (s64)(bits_of_f64(value) >> 48 & 0x8000);
}

ALWAYS_INLINE u32 f16_from_f64(f64 value)
{
    return narrowed(value, 10);
}

ALWAYS_INLINE u32 bf16_from_f64(f64 value)
{
    return narrowed(value, 7);
}
