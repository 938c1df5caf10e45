// A suite is one kernel in which every thread works out each case and puts its answer on a sheet. The first
// 1024 threads take all pairs of 32 edge values as inputs; the others take random ones.
#pragma once

typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long s64;
typedef float f32;
typedef double f64;
// As bits, for inline PTX.
typedef u16 f16, bf16;
typedef u32 f16x2, bf16x2, count;

const int THREADS = 2048, BLOCK = 256;

// A bounded case holds doubles, which may differ by relative * |answer| + absolute. Any other holds bits.
struct Case {
    char name[112];
    double relative, absolute;
    u64 answers[THREADS];
};

#define SUITE                                                                                          \
    __device__ void cases(Case *&next, const cudaTextureObject_t *textures);                           \
    extern "C" __global__ void __launch_bounds__(BLOCK) suite(Case *sheet, cudaTextureObject_t *textures) \
    {                                                                                                  \
        cases(sheet, textures);                                                                        \
    }                                                                                                  \
    __device__ void cases(Case *&next, const cudaTextureObject_t *textures)

__device__ inline u32 me() { return blockIdx.x * BLOCK + threadIdx.x; }

__device__ __noinline__ void write_case(Case *to, const char *name, u64 bits, double relative, double absolute)
{
    to->answers[me()] = bits;
    if (me() > 0) return;
    for (int i = 0; name[i] && i + 1 < sizeof to->name; i++) to->name[i] = name[i];
    to->relative = relative;
    to->absolute = absolute;
}

template <typename T> __device__ u64 bits_of(T value)
{
    u64 bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// Which NaN comes out of a double operation depends on the order that ptxas gives its operands.
__device__ inline u64 bits_of(f64 value) { return value != value ? ~0ull : __double_as_longlong(value); }

#define PUT(name, ...) write_case(next++, name, bits_of(__VA_ARGS__), 0, 0);
#define PUT_NEAR(name, relative, absolute, ...) write_case(next++, name, bits_of(f64(__VA_ARGS__)), relative, absolute);
#define EXACT(...) PUT(#__VA_ARGS__, __VA_ARGS__)
#define NEAR(relative, absolute, ...) PUT_NEAR(#__VA_ARGS__, relative, absolute, __VA_ARGS__)

__device__ __noinline__ u64 random_bits(int slot)
{
    u64 x = (me() * 8 + slot + 1) * 0x9e3779b97f4a7c15ull;
    for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * 0xd6e8feb86659fd93ull;
    return x ^ x >> 32;
}

// -1 for a thread that takes random values.
__device__ inline int edge_for(int slot)
{
    return me() >= 1024 ? -1 : int(slot < 2 ? me() >> 5 * slot : random_bits(slot)) & 31;
}

__device__ __noinline__ u64 integer_input(int slot, int bits)
{
    u64 top = 1ull << (bits - 1), random = random_bits(slot);
    const u64 edges[16] = {0, 1, 2, 7, 16, 31, 32, 33, 63, 64, 127, 255, 1ull << bits / 2, top / 2 + 1, top - 2, top - 1};
    int edge = edge_for(slot);
    if (edge < 0) return random >> (random % 3 ? 0 : random_bits(slot + 4) % 64);
    return edge < 16 ? edges[edge] : ~edges[edge - 16];
}

__device__ __noinline__ u64 float_input(int slot, int bits, int fraction)
{
    u64 unit = 1ull << fraction, sign = 1ull << (bits - 1), infinity = sign - unit, one = sign / 2 - unit;
    u64 random = random_bits(slot), large = min(one + 31 * unit, infinity - unit);
    const u64 edges[16] = {0, 1, unit - 1, unit, one - unit, one - 1, one, one + 1, one + unit / 2, one + unit + unit / 4,
                           one + 8 * unit, large, min(large + 32 * unit, infinity - 2), infinity - 1, infinity, infinity + unit / 2 + 1};
    int edge = edge_for(slot);
    if (edge >= 0) return edges[edge % 16] | (edge < 16 ? 0 : sign);
    return me() % 4 ? (random & (sign | (unit - 1))) | (one - 6 * unit + random_bits(slot + 4) % 13 * unit) : random;
}

__device__ inline u16 in_u16(int slot) { return integer_input(slot, 16); }
__device__ inline u32 in_u32(int slot) { return integer_input(slot, 32); }
__device__ inline u64 in_u64(int slot) { return integer_input(slot, 64); }
__device__ inline u32 in_count(int slot) { return random_bits(slot) % 70; }
__device__ inline f32 in_f32(int slot) { return __uint_as_float(float_input(slot, 32, 23)); }
__device__ inline f64 in_f64(int slot) { return __longlong_as_double(float_input(slot, 64, 52)); }
__device__ inline u16 in_f16(int slot) { return float_input(slot, 16, 10); }
__device__ inline u16 in_bf16(int slot) { return float_input(slot, 16, 7); }
__device__ inline u32 in_f16x2(int slot) { return in_f16(slot) | u32(in_f16(slot + 2)) << 16; }
__device__ inline u32 in_bf16x2(int slot) { return in_bf16(slot) | u32(in_bf16(slot + 2)) << 16; }
// From -range to range.
__device__ inline f32 in_range(int slot, f32 range) { return int(random_bits(slot)) * 0x1p-31f * range; }

#define IN_u16 "h"
#define IN_u32 "r"
#define IN_u64 "l"
#define IN_count "r"
#define IN_f32 "f"
#define IN_f64 "d"
#define IN_f16 "h"
#define IN_bf16 "h"
#define IN_f16x2 "r"
#define IN_bf16x2 "r"
#define IN(T, slot) IN_##T(in_##T(slot))

// A case of inline PTX, with the types of its result and sources.
#define PTX(name, text, D, ...)                                \
    {                                                          \
        D d;                                                   \
        asm volatile(text : "=" IN_##D(d) : __VA_ARGS__);      \
        PUT(name, d)                                           \
    }
#define OP1(op, D, A) PTX(op, op " %0, %1;", D, IN(A, 0))
#define OP2(op, D, A, B) PTX(op, op " %0, %1, %2;", D, IN(A, 0), IN(B, 1))
#define OP3(op, D, A, B, C) PTX(op, op " %0, %1, %2, %3;", D, IN(A, 0), IN(B, 1), IN(C, 2))
#define PREDICATES(text) "{ .reg .pred p, q; setp.ne.u32 q, 0, 0; " text " selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }"
#define COMPARE(op, T) PTX(op, PREDICATES(op " p, %1, %2;"), u32, IN(T, 0), IN(T, 1))
#define ROUNDED(FORM, op, rest, ...) \
    FORM(op ".rn" rest, __VA_ARGS__) FORM(op ".rz" rest, __VA_ARGS__) FORM(op ".rm" rest, __VA_ARGS__) FORM(op ".rp" rest, __VA_ARGS__)
