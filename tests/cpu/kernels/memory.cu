#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "suite.cuh"

struct Link { const int *to; short tag; double weight; };

__device__ int table[6] = {3, -1, 4, -1, 5};
__device__ Link links[2] = {{&table[2], -7, 0.25}, {table, 9, -3}};
__device__ const char *words[] = {"zero", "one", "two"};
__constant__ float weights[2][3] = {{0.5f, 1.5f}, {-2, 8, 1e-40f}};
__managed__ u64 managed = 1ull << 40;
__device__ uint4 global_space[THREADS];
extern __shared__ uint4 dynamic_space[];

__device__ inline u64 mix(u64 hash, u64 value) { return (hash ^ value) * 0x100000001b3ull + (hash >> 31); }

// Lanes read in order, backwards, all at one place, in two runs, and at random; then only some lanes do.
template <typename T> __device__ __forceinline__ u64 through(T *space)
{
    u32 t = threadIdx.x;
    uint4 bits = {in_u32(0), in_u32(1), in_u32(2), in_u32(3)};
    T value;
    memcpy(&value, &bits, sizeof value);
    __syncthreads();
    space[t] = value;
    __syncthreads();
    u64 hash = 0;
    const u32 places[] = {t, BLOCK - 1 - t, 5, t % 16 + t / 16 % 2 * 64, t / 16, u32(random_bits(0) % BLOCK)};
    for (int round = 0; round < 12; round++) {
        if (round >= 6 && random_bits(round) % 2) continue;
        T seen = space[places[round % 6]];
        memcpy(&bits, &seen, sizeof seen);
        hash = mix(mix(hash, bits.x + (u64(bits.y) << 32)), bits.z + (u64(bits.w) << 32));
    }
    return hash;
}

template <typename T> __device__ __noinline__ u64 through_generic(T *space) { return through(space); }

template <typename T> __device__ __noinline__ u64 through_local()
{
    T own[12];
    for (int i = 0; i < 12; i++) own[i] = T(in_u64(i % 4) >> i);
    own[in_count(0) % 12] = 99;
    if (me() % 3) own[blockIdx.x] += 1;
    return mix(own[in_count(1) % 12], own[blockIdx.x]);
}

#define SPACES(T)                                                                   \
    PUT("global " #T, through((T *)(global_space + blockIdx.x * BLOCK)))            \
    PUT("shared " #T, through((T *)static_space))                                   \
    PUT("dynamic " #T, through((T *)dynamic_space))                                 \
    PUT("generic " #T, through_generic((T *)(blockIdx.x % 2 ? static_space : global_space + blockIdx.x * BLOCK)))

// Each thread has a cell of its own for the old value and the new; then all of a block share four.
#define ATOMIC_IN(space, cells, function, T, input, ...)                            \
    {                                                                               \
        T *cell = (T *)&cells[threadIdx.x];                                         \
        __syncthreads();                                                            \
        *cell = input(0);                                                           \
        T old = function(cell, T(input(1)) __VA_ARGS__);                            \
        PUT(#function " " #T space, mix(bits_of(old), bits_of(*cell)))              \
    }
#define ATOMIC(...) ATOMIC_IN(" shared", static_space, __VA_ARGS__) ATOMIC_IN(" global", own_global, __VA_ARGS__)
#define CONTENDED(function, T, value)                                               \
    for (uint4 *cells : {(uint4 *)static_space, own_global}) {                      \
        __syncthreads();                                                            \
        *(T *)&cells[threadIdx.x] = 1000;                                           \
        __syncthreads();                                                            \
        function((T *)&cells[threadIdx.x / 3 % 4], T(value));                       \
        __syncthreads();                                                            \
        PUT(cells == own_global ? "contended global " #function " " #T : "contended shared " #function " " #T, *(T *)&cells[threadIdx.x % 4]) \
    }
#define INTEGER_ATOMIC(function, T, input) ATOMIC(function, T, input) CONTENDED(function, T, input(0))

__device__ inline __half in_half(int slot) { return __ushort_as_half(in_f16(slot)); }
__device__ inline __half2 in_half2(int slot) { return {in_half(slot), in_half(slot + 2)}; }
__device__ inline __nv_bfloat16 in_bfloat(int slot) { return __ushort_as_bfloat16(in_bf16(slot)); }

__device__ u32 from_heap()
{
    int length = me() % 9 + 1;
    u32 *items = new u32[length], sum = 0;
    for (int i = 0; i < length; i++) items[i] = me() + i;
    __syncthreads();
    for (int i = 0; i < length; i++) sum += items[i];
    delete[] items;
    return sum;
}

SUITE
{
    __shared__ uint4 static_space[BLOCK];
    uint4 *own_global = global_space + blockIdx.x * BLOCK;
    SPACES(char) SPACES(u16) SPACES(f32) SPACES(u64) SPACES(uchar4) SPACES(short2) SPACES(float2) SPACES(uint4) SPACES(double2)
    EXACT(through_local<signed char>()) EXACT(through_local<short>()) EXACT(through_local<u32>()) EXACT(through_local<u64>())
    EXACT(table[me() % 6]) EXACT(*links[me() % 2].to * links[me() % 2].tag * links[me() % 2].weight)
    EXACT(words[me() % 3][me() % 4]) EXACT(weights[me() % 2][me() % 3]) EXACT(managed) EXACT(__ldg(&table[me() % 6]))
    EXACT((long long)((volatile signed char *)table)[me() % 24]) EXACT(int(((short *)table)[me() % 12]))
    void *pointers[] = {static_space, own_global, pointers};
    EXACT(__isShared(pointers[me() % 3]) + 2 * __isGlobal(pointers[me() % 3]) + 4 * __isLocal(pointers[me() % 3]))
    EXACT(from_heap()) EXACT(malloc(1 << 30) == nullptr)

    INTEGER_ATOMIC(atomicAdd, u32, in_u32) INTEGER_ATOMIC(atomicAdd, u64, in_u64) INTEGER_ATOMIC(atomicSub, int, in_u32)
    INTEGER_ATOMIC(atomicMin, int, in_u32) INTEGER_ATOMIC(atomicMax, u32, in_u32) INTEGER_ATOMIC(atomicMin, u64, in_u64)
    INTEGER_ATOMIC(atomicMax, s64, in_u64) INTEGER_ATOMIC(atomicAnd, u32, in_u32) INTEGER_ATOMIC(atomicOr, u64, in_u64)
    INTEGER_ATOMIC(atomicXor, u32, in_u32) CONTENDED(atomicInc, u32, 2000) CONTENDED(atomicAdd, f32, me() % 7)
    ATOMIC(atomicInc, u32, in_u32) ATOMIC(atomicDec, u32, in_u32) ATOMIC(atomicExch, f32, in_f32) ATOMIC(atomicExch, u64, in_u64)
    ATOMIC(atomicCAS, u32, in_u32, , 77u) ATOMIC(atomicCAS, u64, in_u64, , 77ull) ATOMIC(atomicCAS, u16, in_u16, , u16(77))
    ATOMIC(atomicAdd, f32, in_f32) ATOMIC(atomicAdd, f64, in_f64) ATOMIC(atomicAdd, __half, in_half) ATOMIC(atomicAdd, __half2, in_half2)

    __syncthreads();
    own_global[threadIdx.x] = {in_u32(0), in_u32(1), in_u32(2), in_u32(3)};
    __syncthreads();
    __pipeline_memcpy_async(&static_space[threadIdx.x], &own_global[threadIdx.x ^ 5], 16);
    __pipeline_memcpy_async(&dynamic_space[threadIdx.x], &own_global[threadIdx.x], 8, 3);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    PUT("cp.async", mix(static_space[threadIdx.x].w, *(u64 *)&dynamic_space[threadIdx.x]))
#if __CUDA_ARCH__ >= 800
    ATOMIC(atomicAdd, __nv_bfloat16, in_bfloat)
#endif
}
