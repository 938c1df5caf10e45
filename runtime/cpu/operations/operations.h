// The meaning of each computing instruction, as one C expression over its sources a, b, c and d. From that
// line come a loop for each level of vectors, and a one-lane form for atomics and reductions.
//
// A name is the PTX opcode with underscores, less its rounding and flushing. One that ends in b32 or b64
// serves every type of that width that has none of its own.
#pragma once

#include "runtime/cpu/program.h"

enum { MAX_SOURCES = 4 };

typedef struct {
    const char *name;
    const char *result, *sources[MAX_SOURCES]; // type names; "none" past the last source
    Compute *variants[VECTOR_LEVELS];
    ComputeLane *one_lane;
} Operation;

// NULL if there is none.
const Operation *operation_named(const char *name);

// Each is ended by an entry with no name.
extern const Operation integer_operations[], bit_operations[], float_operations[], conversion_operations[];

typedef u32 none, pred;

#define TRUTH(condition) (-(u32)(condition))

// clang-format off
#define FROM_BITS(Type, bits) _Generic((Type)0, f32: f32_of(bits), f64: f64_of(bits), default: (Type)(bits))
#define TO_BITS(value) \
    _Generic((value), f32: bits_of_f32(value), f64: bits_of_f64(value), s32: (u32)(value), default: (u64)(value))
// clang-format on

// Steps have room for MAX_SOURCES sources, and the compiler drops the reads that the expression does not use.
#define DEFINE_OPERATION(name, Result, A, B, C, D, expression)                                            \
    ALWAYS_INLINE Result name##_of([[maybe_unused]] A a, [[maybe_unused]] B b, [[maybe_unused]] C c,      \
                                   [[maybe_unused]] D d)                                                  \
    {                                                                                                     \
        return (expression);                                                                              \
    }                                                                                                     \
    VECTORISED(void, name, (const Operand *sources, Banks banks, void *result), (sources, banks, result)) \
    {                                                                                                     \
        const void *a = row_at(banks, sources[0]), *b = row_at(banks, sources[1]);                        \
        const void *c = row_at(banks, sources[2]), *d = row_at(banks, sources[3]);                        \
        EVERY_LANE ()                                                                                     \
            ((Result *)result)[lane] = name##_of(((const A *)a)[lane], ((const B *)b)[lane],              \
                                                 ((const C *)c)[lane], ((const D *)d)[lane]);             \
    }                                                                                                     \
    static u64 name##_one_lane(u64 a, u64 b, u64 c)                                                       \
    {                                                                                                     \
        Result value = name##_of(FROM_BITS(A, a), FROM_BITS(B, b), FROM_BITS(C, c), 0);                   \
        return TO_BITS(value);                                                                            \
    }

#define LIST_OPERATION(name, Result, A, B, C, D, expression) \
    {#name, #Result, {#A, #B, #C, #D}, VARIANTS(name), name##_one_lane},

// A list of operations is a macro that takes X, and is made of these.
#define UNARY(X, name, Result, A, expression) X(name, Result, A, none, none, none, expression)
#define BINARY(X, name, Result, A, B, expression) X(name, Result, A, B, none, none, expression)
#define TERNARY(X, name, Result, A, B, C, expression) X(name, Result, A, B, C, none, expression)

#define DEFINE_OPERATIONS(table, LIST) \
    LIST(DEFINE_OPERATION)             \
    const Operation table[] = {LIST(LIST_OPERATION){}};
