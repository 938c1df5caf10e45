// Calls, divergence, barriers, and what the lanes of a warp do together.
#include "suite.cuh"

const u32 ALL = ~0u;

struct Parcel { int id; double weight; char label[5]; };

__device__ __noinline__ Parcel forward(Parcel parcel, int hops)
{
    if (hops == 0) return parcel;
    parcel.label[hops % 5] += hops;
    parcel.weight += parcel.label[parcel.id % 5];
    Parcel back = forward(parcel, hops - 1);
    back.id += parcel.label[hops % 5];
    return back;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Shape {
    int side;
    __device__ virtual int area() const { return side * side; }
};
struct Triangle : Shape {
    __device__ int area() const override { return side * side / 2; }
};
__device__ __noinline__ int area_of(const Shape &shape) { return shape.area(); }

__device__ int twice(int x) { return 2 * x; }
__device__ int squared(int x) { return x * x; }
__device__ int (*functions[])(int) = {twice, squared, fibonacci};

__device__ __noinline__ int collatz_steps(u32 n)
{
    int steps = 0;
    for (; n > 1; steps++) {
        if (n % 2 == 0) { n /= 2; continue; }
        if (n > 100000) return -steps;
        n = 3 * n + 1;
    }
    return steps;
}

__device__ __noinline__ u32 tangled(u32 n)
{
    u32 sum = 0;
    if (n % 2) goto middle;
    while (n > 3) {
        switch (n % 9) {
        case 0: sum += 11;
        case 1: sum ^= n; break;
        case 2: sum *= 3; break;
        case 3: sum -= n * n; break;
        case 4: n -= 1; continue;
        case 5: sum += fibonacci(3); break;
        case 7: if (sum % 4 == 0) return sum;
        }
    middle:
        n = n * 3 / 4;
    }
    return sum;
}

__device__ __noinline__ u32 by_table(u32 index)
{
    u32 result;
    asm("{ table: .branchtargets a, b, c; brx.idx %1, table; a: mov.u32 %0, 5; bra end; b: mov.u32 %0, 6; bra end;"
        " c: mov.u32 %0, 9; end: }" : "=r"(result) : "r"(index));
    return result;
}

__device__ int global_lock, global_total[THREADS / BLOCK];

__device__ int under_lock(int *lock, volatile int *total)
{
    __syncthreads();
    if (threadIdx.x % 4 == 0) {
        while (atomicCAS(lock, 0, 1)) {}
        __threadfence();
        *total = *total + threadIdx.x;
        __threadfence();
        atomicExch(lock, 0);
    }
    __syncthreads();
    return *total;
}

// Each thread waits for the one after it, so the last lane of the last warp must go first.
__device__ int in_reverse_turn(volatile int *turn)
{
    __syncthreads();
    while (*turn != BLOCK - 1 - threadIdx.x) {}
    int seen = *turn;
    *turn = seen + 1;
    return seen;
}

__device__ __noinline__ u32 shuffle_here(u32 value) { return __shfl_xor_sync(ALL, value, 1) + 1; }
__device__ __noinline__ u32 shuffle_there(u32 value) { return __shfl_xor_sync(ALL, value * 3, 1); }

__device__ u32 handed_over(u32 *slots)
{
    __syncthreads();
    if (threadIdx.x < 32) {
        slots[threadIdx.x] = in_u32(0);
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x >= BLOCK - 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        return slots[threadIdx.x % 32];
    }
    return 0;
}

#define SHUFFLE(mode)                                                                                          \
    PTX("shfl." mode, "{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; @p add.u32 %0, %0, 1; }", u32, \
        IN(u32, 0), IN(count, 1), "r"(u32(random_bits(2)) & 0x1f1f))
#define SPECIAL(name) PTX(name, "mov.u32 %0, %%" name ";", u32, "n"(0))

SUITE
{
    __shared__ int lock, total, turn;
    __shared__ u32 slots[32];
    lock = total = turn = 0;
    u32 lane = threadIdx.x % 32, value = in_u32(0), half = lane < 16 ? 0xffff : 0xffff0000;
    Parcel parcel = forward({int(me()), 0.5, "abcd"}, me() % 4);
    Shape square;
    Triangle triangle;
    square.side = triangle.side = me();
    EXACT(parcel.id + parcel.weight * parcel.label[lane % 5]) EXACT(fibonacci(me() % 8))
    EXACT(area_of(lane % 3 ? square : triangle)) EXACT(functions[me() % 3](me() % 7))
    EXACT(collatz_steps(me())) EXACT(tangled(me())) EXACT(by_table(me() % 3))

    EXACT(__syncthreads_count(value % 3)) EXACT(__syncthreads_and(me() != 300)) EXACT(__syncthreads_or(me() == 300))
    EXACT(under_lock(&lock, &total)) EXACT(under_lock(&global_lock, &global_total[blockIdx.x]))
    EXACT(in_reverse_turn(&turn)) EXACT(handed_over(slots))

    SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx")
    EXACT(__shfl_sync(ALL, in_f64(0), lane * 7, 8)) EXACT(__shfl_up_sync(ALL, value, 3, 16))
    EXACT(__shfl_down_sync(half, value, 5, 16)) EXACT(lane % 2 ? shuffle_here(value) : shuffle_there(value))
    EXACT(lane < 16 ? __shfl_sync(0xffff, value, 3) : 0)
    EXACT(__ballot_sync(ALL, value % 3)) EXACT(__ballot_sync(half, value % 2)) EXACT(__all_sync(half, me() % 50))
    EXACT(__any_sync(half, me() % 50 == 0)) EXACT(__uni_sync(ALL, me() < 100))
    EXACT(__match_any_sync(ALL, value % 5)) EXACT(__match_any_sync(half, in_u64(0) >> 62 << 40))
    int same;
    EXACT(__match_all_sync(half, me() / 24, &same)) EXACT(same)
    SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt")
    SPECIAL("lanemask_ge") SPECIAL("dynamic_smem_size")
    EXACT(warpSize + gridDim.x * 100 + blockDim.x * 1000 + blockDim.z)
#if __CUDA_ARCH__ >= 800
    EXACT(__reduce_add_sync(half, value)) EXACT(__reduce_min_sync(ALL, int(value))) EXACT(__reduce_max_sync(ALL, value))
    EXACT(__reduce_and_sync(half, value | 0xf0f0f0f)) EXACT(__reduce_or_sync(ALL, value & 0x101)) EXACT(__reduce_xor_sync(ALL, value))
#endif

    // Threads that have left are not waited for.
    Case *after_exits = next++;
    write_case(after_exits, "after exits", 0, 0, 0);
    if (threadIdx.x % 5 == 1 || threadIdx.x >= 200) return;
    __syncthreads();
    after_exits->answers[me()] = __ballot_sync(ALL, true);
}
