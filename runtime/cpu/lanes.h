// A register of a warp is a row: 32 lanes of 4 or 8 bytes side by side, so that an instruction is one
// vector loop. Hot loops are written once and compiled for each level of vector instructions.
#pragma once

#include <string.h>

#include "runtime/compile/architecture.h"

typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

typedef uint32_t Lanes; // a set of them, lane 0 in bit 0
#define ALL_LANES UINT32_MAX

enum { ROW_BYTES = WARP_SIZE * 4, WIDE_ROW_BYTES = WARP_SIZE * 8, ROW_ALIGN = 64 };

typedef union {
    alignas(ROW_ALIGN) u32 narrow[WARP_SIZE];
    u64 wide[WARP_SIZE];
} Row;

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // some operations have no vector form
#define PLEASE_VECTORISE _Pragma("clang loop vectorize(enable) vectorize_width(16)")
#else
#define PLEASE_VECTORISE
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRAGMA(text) _Pragma(#text)
#define EVERY_LANE() PRAGMA(omp simd) for (u32 lane = 0; lane < WARP_SIZE; lane++)
// For a loop that gathers one result from all lanes. As an OpenMP reduction, GCC would end it lane by lane.
#define OVER_LANES() PLEASE_VECTORISE for (u32 lane = 0; lane < WARP_SIZE; lane++)
#define EACH_LANE(lanes) \
    for (Lanes left_ = (lanes), lane; left_ && (lane = first_lane(left_), true); left_ &= left_ - 1)

typedef enum { VECTORS_PLAIN, VECTORS_AVX2, VECTORS_AVX512, VECTOR_LEVELS } VectorLevel;

// The best that the processor has, unless WARPBOX_CPU_VECTORS asks for less.
VectorLevel vector_level(void);

// VECTORISED(type, name, (parameters), (arguments)) { ... } defines a function for each level, and
// VARIANTS(name) lists them in the order of VectorLevel.
#define VARIANT(level, attributes, type, name, parameters, arguments) \
    attributes static type name##_##level parameters                  \
    {                                                                 \
        return name##_body arguments;                                 \
    }
#ifdef __x86_64__
#define AVX2_FEATURES "avx2,fma,bmi,bmi2,popcnt"
#define AVX512_FEATURES AVX2_FEATURES ",avx512f,avx512vl,avx512bw,avx512dq,avx512cd"
#define WIDER_VARIANTS(...)                                            \
    VARIANT(avx2, __attribute__((target(AVX2_FEATURES))), __VA_ARGS__) \
    VARIANT(avx512, __attribute__((target(AVX512_FEATURES))), __VA_ARGS__)
#define VARIANTS(name) {name##_plain, name##_avx2, name##_avx512}
#else
#define WIDER_VARIANTS(...)
#define VARIANTS(name) {name##_plain, name##_plain, name##_plain}
#endif
#define VECTORISED(type, name, parameters, arguments)   \
    ALWAYS_INLINE type name##_body parameters;          \
    VARIANT(plain, , type, name, parameters, arguments) \
    WIDER_VARIANTS(type, name, parameters, arguments)   \
    ALWAYS_INLINE type name##_body parameters

#define BIT_CAST(name, To, From)            \
    ALWAYS_INLINE To name(From value)       \
    {                                       \
        To same;                            \
        memcpy(&same, &value, sizeof same); \
        return same;                        \
    }
BIT_CAST(f32_of, f32, u32)
BIT_CAST(f64_of, f64, u64)
BIT_CAST(bits_of_f32, u32, f32)
BIT_CAST(bits_of_f64, u64, f64)

ALWAYS_INLINE u32 first_lane(Lanes lanes)
{
    return __builtin_ctz(lanes);
}

// A table, as plain x86-64 cannot shift each lane by a different amount.
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
static const alignas(ROW_ALIGN) Lanes lane_bits[WARP_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                              FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                              FOUR_BITS(24), FOUR_BITS(28)};

// All ones if the lane is in the set, else zero. That is also how a predicate is held.
ALWAYS_INLINE u32 lane_truth(Lanes lanes, u32 lane)
{
    return -(u32)((lanes & lane_bits[lane]) != 0);
}

ALWAYS_INLINE Lanes true_lanes(const u32 *predicate)
{
    Lanes lanes = 0;
    OVER_LANES ()
        lanes |= predicate[lane] & lane_bits[lane];
    return lanes;
}

ALWAYS_INLINE u64 row_get(const Row *row, bool wide, u32 lane)
{
    return wide ? row->wide[lane] : row->narrow[lane];
}

ALWAYS_INLINE void row_set(Row *row, bool wide, u32 lane, u64 value)
{
    if (wide)
        row->wide[lane] = value;
    else
        row->narrow[lane] = value;
}

ALWAYS_INLINE void row_fill(Row *row, bool wide, u64 value)
{
    if (wide) {
        EVERY_LANE ()
            row->wide[lane] = value;
    } else {
        EVERY_LANE ()
            row->narrow[lane] = value;
    }
}

// Copies the given lanes and leaves the others.
ALWAYS_INLINE void row_blend(Row *to, const Row *from, bool wide, Lanes lanes)
{
    if (wide) {
        EVERY_LANE ()
            to->wide[lane] ^= (to->wide[lane] ^ from->wide[lane]) & (u64)(s32)lane_truth(lanes, lane);
    } else {
        EVERY_LANE ()
            to->narrow[lane] ^= (to->narrow[lane] ^ from->narrow[lane]) & lane_truth(lanes, lane);
    }
}

ALWAYS_INLINE u64 round_up(u64 value, u64 multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
