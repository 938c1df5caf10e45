#include "runtime/compile/occupancy.h"

#include <cuda_occupancy.h>
#include <math.h>
#include <stdlib.h>

enum { CHART_POINTS = 32 };

typedef struct {
    const Architecture *architecture;
    int registers, barriers, bound_threads;
    int threads, shared; // static and dynamic
} Demand;

static Demand demand_of(const Architecture *architecture, const KernelInfo *kernel, double threads,
                        int64_t shared)
{
    return (Demand){architecture,
                    kernel->registers,
                    kernel->barriers,
                    kernel->bound_threads,
                    (int)CLAMP(threads, 0, 1 << 20),
                    kernel->static_shared + (int)CLAMP(shared, 0, 1 << 28)};
}

static cudaOccResult fit(Demand demand)
{
    const Architecture *architecture = demand.architecture;
    cudaOccDeviceProp device = {
        .computeMajor = architecture->number / 10,
        .computeMinor = architecture->number % 10,
        .maxThreadsPerBlock =
            demand.bound_threads ? MIN(demand.bound_threads, MAX_THREADS_PER_BLOCK) : MAX_THREADS_PER_BLOCK,
        .maxThreadsPerMultiprocessor = architecture->max_threads_per_sm,
        .regsPerBlock = architecture->registers_per_block,
        .regsPerMultiprocessor = REGISTERS_PER_SM,
        .warpSize = WARP_SIZE,
        .sharedMemPerBlock = SHARED_WITHOUT_OPTIN,
        .sharedMemPerMultiprocessor = architecture->shared_per_sm,
        .numSms = architecture->sm_count,
        .sharedMemPerBlockOptin = architecture->shared_per_block_optin,
        .reservedSharedMemPerBlock = architecture->shared_reserved,
    };
    cudaOccFuncAttributes kernel = {
        .maxThreadsPerBlock = INT_MAX,
        .numRegs = demand.registers,
        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
        .maxDynamicSharedSizeBytes = architecture->shared_per_block_optin,
        .numBlockBarriers = demand.barriers,
    };
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, demand.threads,
                                                demand.shared) != CUDA_OCC_SUCCESS)
        return (cudaOccResult){0};
    return result;
}

static int warps_per_sm(Demand demand)
{
    return fit(demand).activeBlocksPerMultiprocessor * ((demand.threads + WARP_SIZE - 1) / WARP_SIZE);
}

static double percent(Demand demand)
{
    return 100.0 * warps_per_sm(demand) * WARP_SIZE / demand.architecture->max_threads_per_sm;
}

int occupancy_blocks(const Architecture *architecture, const KernelInfo *kernel, int64_t threads,
                     int64_t shared)
{
    return fit(demand_of(architecture, kernel, (double)threads, shared)).activeBlocksPerMultiprocessor;
}

static const struct {
    const char *name;
    size_t offset;
} resources[] = {
    {"warps", offsetof(cudaOccResult, blockLimitWarps)},
    {"registers", offsetof(cudaOccResult, blockLimitRegs)},
    {"shared", offsetof(cudaOccResult, blockLimitSharedMem)},
    {"blocks", offsetof(cudaOccResult, blockLimitBlocks)},
    {"barriers", offsetof(cudaOccResult, blockLimitBarriers)},
};
enum { BY_REGISTERS = 1, BY_SHARED = 2, BY_BARRIERS = 4 };

static int blocks_by(Demand demand, size_t resource)
{
    if (resource == BY_BARRIERS && (!demand.barriers || demand.architecture->number < 90))
        return INT_MAX;
    cudaOccResult result = fit(demand);
    return *(int *)((char *)&result + resources[resource].offset);
}

void occupancy_describe(const Architecture *architecture, const KernelInfo *kernel, Dim3 block,
                        int64_t shared, Occupancy *occupancy)
{
    Demand demand = demand_of(architecture, kernel, dim3_volume(block), shared);
    occupancy->blocks_per_sm = fit(demand).activeBlocksPerMultiprocessor;
    occupancy->warps_per_sm = warps_per_sm(demand);
    occupancy->percent = percent(demand);
    g_autoptr(GStrvBuilder) binding = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(resources) && demand.threads > 0; i++)
        if (blocks_by(demand, i) == occupancy->blocks_per_sm)
            g_strv_builder_add(binding, resources[i].name);
    occupancy->limited_by = g_strv_builder_end(binding);
}

int occupancy_largest_block(const Architecture *architecture, const KernelInfo *kernel)
{
    Demand demand = demand_of(architecture, kernel, MAX_THREADS_PER_BLOCK, 0);
    while (demand.threads > WARP_SIZE && blocks_by(demand, BY_REGISTERS) == 0)
        demand.threads -= WARP_SIZE;
    return kernel->bound_threads ? MIN(kernel->bound_threads, demand.threads) : demand.threads;
}

int occupancy_best_block(const Architecture *architecture, const KernelInfo *kernel)
{
    enum { USUAL = 256 };
    Demand best =
        demand_of(architecture, kernel, MIN(WARP_SIZE, occupancy_largest_block(architecture, kernel)), 0);
    for (Demand next = best; next.threads <= MAX_THREADS_PER_BLOCK; next.threads += WARP_SIZE) {
        int gain = warps_per_sm(next) - warps_per_sm(best);
        if (gain > 0 || (gain == 0 && abs(next.threads - USUAL) < abs(best.threads - USUAL)))
            best = next;
    }
    return best.threads;
}

static int *amount_of(Demand *demand, size_t resource)
{
    return resource == BY_REGISTERS ? &demand->registers : &demand->shared;
}

// The most of a resource that a kernel can use and still have it allow `blocks`; -1 if none is so little.
static int most_for(Demand demand, size_t resource, int blocks)
{
    int fits = -1, too_much = 1 + (resource == BY_REGISTERS ? MAX_REGISTERS_PER_THREAD
                                                            : demand.architecture->shared_per_block_optin);
    while (too_much - fits > 1) {
        int middle = *amount_of(&demand, resource) = fits + (too_much - fits) / 2;
        *(blocks_by(demand, resource) >= blocks ? &fits : &too_much) = middle;
    }
    return fits;
}

static void add_resources(Limits *limits, Demand demand)
{
    int blocks = limits->occupancy.blocks_per_sm;
    Demand leanest = demand;
    leanest.registers = 1;
    leanest.shared = 0;
    bool has_room = demand.threads > 0 && fit(leanest).activeBlocksPerMultiprocessor > blocks;
    for (size_t i = 0; i < G_N_ELEMENTS(resources) && demand.threads > 0; i++) {
        int allowed = blocks_by(demand, i);
        if (i == BY_BARRIERS && allowed > blocks)
            continue;
        ResourceLimit *limit = resource_limit_new();
        limit->resource = g_strdup(resources[i].name);
        // A resource that the kernel does not use allows as many blocks as the SM has slots for.
        limit->blocks = allowed == INT_MAX ? fit(demand).blockLimitBlocks : allowed;
        limit->binding = allowed == blocks;
        if (i == BY_REGISTERS || i == BY_SHARED) {
            int used = *amount_of(&demand, i), for_one_more = most_for(demand, i, blocks + 1);
            limit->spare = blocks ? most_for(demand, i, blocks) - used : 0;
            limit->to_gain =
                has_room && limit->binding && for_one_more >= (i == BY_REGISTERS) ? used - for_one_more : 0;
        }
        g_ptr_array_add(limits->resources, limit);
    }
}

// Varies `*amount`, which is part of `*demand`.
static void draw(Chart *chart, Demand *demand, int *amount, int first, int step, int last)
{
    int actual = *amount;
    chart->first = first;
    chart->step = step;
    chart->current = CLAMP((actual - first + step - 1) / step, 0, CHART_POINTS - 1);
    for (int point = 0; point < CHART_POINTS; point++) {
        *amount = MIN(first + point * step, last);
        double height = percent(*demand);
        g_array_append_val(chart->percent, height);
    }
    *amount = actual;
}

Limits *occupancy_limits(const Architecture *architecture, const KernelInfo *kernel, Dim3 grid, Dim3 block,
                         int64_t shared)
{
    Limits *limits = limits_new();
    Demand demand = demand_of(architecture, kernel, dim3_volume(block), shared);
    limits->grid = grid;
    limits->block = block;
    limits->shared = shared;
    limits->max_warps_per_sm = architecture->max_threads_per_sm / WARP_SIZE;
    occupancy_describe(architecture, kernel, block, shared, &limits->occupancy);
    add_resources(limits, demand);
    if (limits->occupancy.blocks_per_sm && dim3_volume(grid) > 0) {
        limits->waves = dim3_volume(grid) / (limits->occupancy.blocks_per_sm * architecture->sm_count);
        limits->busy_sms = (int)fmin(dim3_volume(grid), architecture->sm_count);
    }
    int most_shared = architecture->shared_per_block_optin;
    int shared_step = most_shared / (CHART_POINTS - 1);
    draw(&limits->by_block, &demand, &demand.threads, WARP_SIZE, WARP_SIZE, MAX_THREADS_PER_BLOCK);
    draw(&limits->by_registers, &demand, &demand.registers, 8, 8, MAX_REGISTERS_PER_THREAD);
    draw(&limits->by_shared, &demand, &demand.shared, 0, shared_step, INT_MAX);
    return limits;
}
