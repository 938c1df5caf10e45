// Moves, logic, shifts and bit fields. Shifts past the width are clamped, where C leaves them undefined.
#include "runtime/cpu/operations/operations.h"

ALWAYS_INLINE u64 low_bits(u32 count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

ALWAYS_INLINE u64 extract_field(u64 value, u32 position, u32 length, u32 width, bool is_signed)
{
    u64 inside = low_bits(position >= width ? 0 : MIN(length, width - position));
    bool negative = is_signed && length && (value >> MIN(position + length - 1, width - 1) & 1);
    return (value >> (position & 63) & inside) | (negative ? ~inside : 0);
}

ALWAYS_INLINE u64 insert_field(u64 field, u64 base, u32 position, u32 length)
{
    u64 place = position >= 64 ? 0 : low_bits(length) << position;
    return (base & ~place) | (field << (position & 63) & place);
}

ALWAYS_INLINE u32 reversed(u32 value)
{
    value = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1;
    value = (value >> 2 & 0x33333333) | (value & 0x33333333) << 2;
    value = (value >> 4 & 0x0f0f0f0f) | (value & 0x0f0f0f0f) << 4;
    return __builtin_bswap32(value);
}

// -1 if there is none.
ALWAYS_INLINE s32 highest_bit(u64 value)
{
    return value ? 63 - __builtin_clzll(value) : -1;
}

ALWAYS_INLINE u64 joined(u32 low, u32 high)
{
    return (u64)high << 32 | low;
}

ALWAYS_INLINE u32 chosen_byte(u32 a, u32 b, u32 choice)
{
    u32 byte = (choice & 4 ? b : a) >> (choice & 3) * 8 & 0xff;
    return choice & 8 ? (byte >> 7) * 0xff : byte;
}

ALWAYS_INLINE u32 look_up_2(u32 b, u32 c, u32 table)
{
    return (~b & ~c & -(table & 1)) | (~b & c & -(table >> 1 & 1)) | (b & ~c & -(table >> 2 & 1)) |
           (b & c & -(table >> 3 & 1));
}

// The position of the nth set bit from `base`, upwards or downwards by the sign of n.
static u32 nth_set_bit(u32 mask, u32 base, s32 n)
{
    if (n == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    s32 direction = n > 0 ? 1 : -1;
    for (u32 position = base; position < 32; position += direction) {
        n -= mask >> position & 1 ? direction : 0;
        if (n == 0)
            return position;
    }
    return UINT32_MAX;
}

// clang-format off
#define OF_WIDTH(X, bits, U, S) \
    UNARY(X, mov_b##bits, U, U, a) \
    TERNARY(X, selp_b##bits, U, U, U, pred, c ? a : b) \
    BINARY(X, and_b##bits, U, U, U, a & b) \
    BINARY(X, or_b##bits, U, U, U, a | b) \
    BINARY(X, xor_b##bits, U, U, U, a ^ b) \
    UNARY(X, not_b##bits, U, U, ~a) \
    UNARY(X, cnot_b##bits, U, U, a == 0) \
    BINARY(X, shl_b##bits, U, U, u32, (U)b >= (bits) ? 0 : a << (U)b) \
    BINARY(X, shr_b##bits, U, U, u32, (U)b >= (bits) ? 0 : a >> (U)b) \
    BINARY(X, shr_s##bits, S, S, u32, a >> MIN((U)b, (bits) - 1)) \
    UNARY(X, popc_b##bits, u32, U, __builtin_popcountll(a)) \
    UNARY(X, clz_b##bits, u32, U, (bits) - 1 - highest_bit(a)) \
    UNARY(X, bfind_u##bits, u32, U, highest_bit(a)) \
    UNARY(X, bfind_s##bits, u32, S, highest_bit(a < 0 ? ~a : a)) \
    UNARY(X, bfind_shiftamt_u##bits, u32, U, a ? clz_b##bits##_of(a, 0, 0, 0) : UINT32_MAX) \
    UNARY(X, bfind_shiftamt_s##bits, u32, S, bfind_shiftamt_u##bits##_of(a < 0 ? ~a : a, 0, 0, 0)) \
    TERNARY(X, bfe_u##bits, U, U, u32, u32, extract_field(a, b & 0xff, c & 0xff, bits, false)) \
    TERNARY(X, bfe_s##bits, U, U, u32, u32, extract_field(a, b & 0xff, c & 0xff, bits, true)) \
    X(bfi_b##bits, U, U, U, u32, u32, insert_field(a, b, c & 0xff, d & 0xff))

#define BY_COUNT(X, mode, count) \
    TERNARY(X, shf_l_##mode##_b32, u32, u32, u32, u32, joined(a, b) << count(c) >> 32) \
    TERNARY(X, shf_r_##mode##_b32, u32, u32, u32, u32, joined(a, b) >> count(c)) \
    BINARY(X, bmsk_##mode##_b32, u32, u32, u32, low_bits(count(b)) << count(a)) \
    BINARY(X, szext_##mode##_u32, u32, u32, u32, extract_field(a, 0, count(b), 32, false)) \
    BINARY(X, szext_##mode##_s32, u32, u32, u32, extract_field(a, 0, count(b), 32, true))
#define WRAPPED(count) ((count) & 31)
#define CLAMPED(count) MIN(count, 32)

#define OPERATIONS(X) \
    OF_WIDTH(X, 32, u32, s32) \
    OF_WIDTH(X, 64, u64, s64) \
    BY_COUNT(X, wrap, WRAPPED) \
    BY_COUNT(X, clamp, CLAMPED) \
    UNARY(X, brev_b32, u32, u32, reversed(a)) \
    UNARY(X, brev_b64, u64, u64, joined(reversed(a >> 32), reversed(a))) \
    TERNARY(X, prmt_b32, u32, u32, u32, u32, chosen_byte(a, b, c) | chosen_byte(a, b, c >> 4) << 8 | \
                                             chosen_byte(a, b, c >> 8) << 16 | chosen_byte(a, b, c >> 12) << 24) \
    X(lop3_b32, u32, u32, u32, u32, u32, (~a & look_up_2(b, c, d)) | (a & look_up_2(b, c, d >> 4))) \
    TERNARY(X, fns_b32, u32, u32, u32, s32, nth_set_bit(a, b, c)) \
    /* Two parts side by side, the first lowest. */ \
    BINARY(X, pack_8, u32, u32, u32, (a & 0xff) | b << 8) \
    BINARY(X, pack_16, u32, u32, u32, (a & 0xffff) | b << 16) \
    BINARY(X, pack_32, u64, u32, u32, joined(a, b))
// clang-format on

DEFINE_OPERATIONS(bit_operations, OPERATIONS)
