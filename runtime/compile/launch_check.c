#include "runtime/compile/launch_check.h"

#include "runtime/compile/occupancy.h"
#include "runtime/report/wording.h"

static char *grid_mistake(const LaunchShape *shape)
{
    Dim3 grid = shape->grid;
    const char *name = shape->kernel->name;
    if (grid.x < 1 || grid.y < 1 || grid.z < 1)
        return g_strdup_printf(
            "%s is launched with a grid of %s blocks, so nothing runs: each side must be 1 or more. "
            "Whole-number division rounds down; round up with (n + block - 1) / block, or cover(n).",
            name, dim3_shape(grid).text);
    if (grid.x > MAX_GRID_X)
        return g_strdup_printf(
            "%s is launched with a grid %s blocks wide, and the most is %s. Use larger blocks, or "
            "let each thread loop over several elements.",
            name, grouped(grid.x).text, grouped(MAX_GRID_X).text);
    if (grid.y > MAX_GRID_YZ || grid.z > MAX_GRID_YZ)
        return g_strdup_printf(
            "%s is launched with gridDim.%c = %s, and the most is %s. Put the long side in x, which "
            "may reach %s.",
            name, grid.y > MAX_GRID_YZ ? 'y' : 'z', grouped(grid.y > MAX_GRID_YZ ? grid.y : grid.z).text,
            grouped(MAX_GRID_YZ).text, grouped(MAX_GRID_X).text);
    return NULL;
}

static char *block_mistake(const LaunchShape *shape)
{
    Dim3 block = shape->block;
    const KernelInfo *kernel = shape->kernel;
    double threads = dim3_volume(block);
    if (block.x < 1 || block.y < 1 || block.z < 1)
        return g_strdup_printf(
            "%s is launched with a block of %s threads, so nothing runs: each side must be 1 or more.",
            kernel->name, dim3_shape(block).text);
    if (threads > MAX_THREADS_PER_BLOCK) {
        g_autofree char *total = block.y * 1.0 * block.z > 1 && threads < 0x1p62
                                     ? g_strdup_printf(" = %s", grouped((int64_t)threads).text)
                                     : g_strdup("");
        bool swapped = block.y == 1 && block.z == 1 && dim3_volume(shape->grid) > 1 &&
                       dim3_volume(shape->grid) <= MAX_THREADS_PER_BLOCK && shape->grid.x % WARP_SIZE == 0;
        return g_strdup_printf(
            "%s is launched with a block of %s%s threads, and a block may have %d at most. Use a "
            "smaller block, such as %s, and more of them.%s",
            kernel->name, dim3_shape(block).text, total, MAX_THREADS_PER_BLOCK, block.y > 1 ? "16×16" : "256",
            swapped ? " The grid comes first in <<<grid, block>>>: are they swapped?" : "");
    }
    if (block.z > MAX_BLOCK_Z)
        return g_strdup_printf(
            "%s is launched with blockDim.z = %s, and the most is %d. Put the long side in x.", kernel->name,
            grouped(block.z).text, MAX_BLOCK_Z);
    if (kernel->bound_threads && threads > kernel->bound_threads)
        return g_strdup_printf(
            "%s is compiled with __launch_bounds__(%d), and this launch asks for %d threads a "
            "block. Use a smaller block, or raise the bound.",
            kernel->name, kernel->bound_threads, (int)threads);
    return NULL;
}

static char *shared_mistake(const Architecture *architecture, const LaunchShape *shape)
{
    const KernelInfo *kernel = shape->kernel;
    int room = architecture->shared_per_block_optin - kernel->static_shared;
    if (shape->shared >= 0 && shape->shared <= room) {
        if (!shape->shared_limit || shape->shared <= shape->shared_limit)
            return NULL;
        return g_strdup_printf("%s is launched with %s bytes of dynamic shared memory, and may have %s "
                               "unless it opts in. First call "
                               "cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %d).",
                               kernel->name, grouped(shape->shared).text, grouped(shape->shared_limit).text,
                               kernel->name, (int)shape->shared);
    }
    g_autofree char *beside =
        kernel->static_shared ? g_strdup_printf(" beside its %s static", grouped(kernel->static_shared).text)
                              : g_strdup("");
    return g_strdup_printf(
        "%s is launched with %s bytes of dynamic shared memory%s, and a block on sm_%d may have %s in "
        "all. Ask for 0 to %s bytes, with a smaller tile.",
        kernel->name, grouped(shape->shared).text, beside, architecture->number,
        grouped(architecture->shared_per_block_optin).text, grouped(room).text);
}

cudaError_t launch_check(const Architecture *architecture, const LaunchShape *shape, GPtrArray *findings)
{
    const KernelInfo *kernel = shape->kernel;
    cudaError_t status = cudaErrorInvalidValue;
    g_autofree char *mistake = block_mistake(shape);
    if (!mistake)
        mistake = grid_mistake(shape);
    if (!mistake)
        mistake = shared_mistake(architecture, shape);
    int threads = mistake ? 0 : (int)dim3_volume(shape->block);
    if (threads > kernel->max_threads_per_block) {
        status = cudaErrorLaunchOutOfResources;
        mistake = g_strdup_printf(
            "%s uses %d registers a thread and a block may have %s, so at most %d threads fit; "
            "this launch asks for %d. Use a smaller block, or `__launch_bounds__(%d)`.",
            kernel->name, kernel->registers, grouped(architecture->registers_per_block).text,
            kernel->max_threads_per_block, threads, threads);
    }
    int resident =
        mistake || !shape->cooperative
            ? 0
            : occupancy_blocks(architecture, kernel, threads, shape->shared) * architecture->sm_count;
    if (resident && dim3_volume(shape->grid) > resident) {
        status = cudaErrorCooperativeLaunchTooLarge;
        mistake = g_strdup_printf(
            "%s is launched cooperatively, so all %s blocks must be on the GPU at once, and %s "
            "fit. Launch no more than that, and let each thread loop.",
            kernel->name, dim3_shape(shape->grid).text, grouped(resident).text);
    }
    if (!mistake)
        return cudaSuccess;
    finding_relate(finding_add(findings, SEVERITY_ERROR, "launch-config", shape->line, "%s", mistake),
                   kernel->line);
    return status;
}

Launch *launch_describe(const Architecture *architecture, const LaunchShape *shape, const char *stream)
{
    Launch *launch = launch_new();
    launch->kernel = g_strdup(shape->kernel->name);
    launch->line = shape->line;
    launch->grid = shape->grid;
    launch->block = shape->block;
    launch->shared = shape->shared;
    launch->stream = g_strdup(stream);
    occupancy_describe(architecture, shape->kernel, shape->block, shape->shared, &launch->occupancy);
    return launch;
}
