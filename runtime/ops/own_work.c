// The copies, fills and kernels that warpbox needs for itself.
#include "runtime/ops/state.h"
#include "runtime/report/wording.h"

static bool finish(Ops *ops, int line, cudaError_t status, const char *what)
{
    if (status == cudaSuccess)
        status = ops->device->sync_stream(ops->device, ops->own_stream);
    return ops_settle(ops, line, status, what) == cudaSuccess;
}

bool ops_own_copy(Ops *ops, int line, Address to, Address from, size_t bytes)
{
    return finish(ops, line, ops->device->copy(ops->device, to, from, bytes, ops->own_stream, true),
                  "Copying a buffer");
}

void ops_own_prefetch(Ops *ops, Address to, Address from, size_t bytes)
{
    ops->prefetched = ops->device->copy(ops->device, to, from, bytes, ops->own_stream, true);
}

bool ops_own_wait(Ops *ops, int line)
{
    return finish(ops, line, ops->prefetched, "Copying a buffer");
}

// The word keeps its phase with the address, so the ends need not be aligned.
bool ops_own_fill(Ops *ops, int line, Address to, size_t bytes, uint32_t word)
{
    Device *device = ops->device;
    cudaError_t status = cudaSuccess;
    for (Address end = to + bytes; to < end && status == cudaSuccess;) {
        size_t words = to % 4 ? 0 : (end - to) / 4;
        status = words ? device->fill(device, to, word, 4, words, ops->own_stream)
                       : device->fill(device, to, word >> to % 4 * 8 & 0xFF, 1, 1, ops->own_stream);
        to += words ? words * 4 : 1;
    }
    return finish(ops, line, status, "Filling a buffer");
}

bool ops_own_launch(Ops *ops, int line, DeviceKernel *kernel, int64_t blocks, int threads, void **arguments)
{
    DeviceLaunch launch = {
        kernel, {blocks, 1, 1}, {threads, 1, 1}, .stream = ops->own_stream, .arguments = arguments};
    ops->scene =
        (IncidentScene){"this line's expression", line, launch.grid, launch.block, .buffer_count = 0};
    ops->scene_is_own = true;
    bool finished = finish(ops, line, ops->device->launch(ops->device, &launch), "Working out this line");
    ops->scene_is_own = false;
    return finished;
}

Address ops_scratch(Ops *ops, int line, MemoryKind kind, size_t bytes)
{
    Allocation *scratch = &ops->scratch[kind];
    if (scratch->address && scratch->bytes >= bytes)
        return scratch->address;
    if (scratch->address)
        ops->device->release(ops->device, kind, scratch->address);
    // Few sizes, so that the device's pool has the next run's.
    *scratch = (Allocation){.kind = kind,
                            .bytes = (MAX(bytes, 1) + SCRATCH_BYTES - 1) / SCRATCH_BYTES * SCRATCH_BYTES};
    cudaError_t status = ops->device->allocate(ops->device, kind, scratch->bytes, &scratch->address);
    if (status == cudaErrorMemoryAllocation)
        ops_find(ops, SEVERITY_ERROR, "out-of-memory", line,
                 "This line needs %s more to work in, and there is no room. "
                 "Make the buffers smaller.",
                 byte_size((int64_t)bytes).text);
    else
        ops_settle(ops, line, status, "Allocating");
    return scratch->address = status == cudaSuccess ? scratch->address : 0;
}
