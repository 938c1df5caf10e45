#include "runtime/cpu/services.h"

#include "runtime/compile/occupancy.h"

#define SELF [[maybe_unused]] Device *device

static Machine *machine;

static void enter(SELF) {}

static cudaError_t fill_rows(SELF, Address to, size_t pitch, uint8_t value, size_t bytes, size_t rows,
                             DeviceStream *stream)
{
    cudaError_t status = cudaSuccess;
    for (size_t row = 0; row < rows && status == cudaSuccess; row++)
        status = device->fill(device, to + row * pitch, value, 1, bytes, stream);
    return status;
}

static cudaError_t adopt_host(SELF, Address address, size_t bytes)
{
    memory_adopt(&machine->memory, address, bytes);
    return cudaSuccess;
}

static void forget_host(SELF, Address address)
{
    memory_forget(&machine->memory, address);
}

// Managed memory has only one place to be.
static cudaError_t prefetch(SELF, Address, size_t, bool, DeviceStream *)
{
    return cudaSuccess;
}

// The work before it was done when it was issued.
static cudaError_t call_host(SELF, DeviceStream *, void (*function)(void *), void *data)
{
    function(data);
    return cudaSuccess;
}

// What the architecture's table does not give is an H100's, or 0 for a feature that this device lacks.
static cudaError_t attribute(SELF, int which, int *value)
{
    const Architecture *architecture = device->architecture;
    const int values[cudaDevAttrMax] = {
        [cudaDevAttrComputeCapabilityMajor] = architecture->number / 10,
        [cudaDevAttrComputeCapabilityMinor] = architecture->number % 10,
        [cudaDevAttrMultiProcessorCount] = architecture->sm_count,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = architecture->max_threads_per_sm,
        [cudaDevAttrMaxBlocksPerMultiprocessor] = occupancy_blocks(architecture, &(KernelInfo){}, 1, 0),
        [cudaDevAttrMaxRegistersPerBlock] = architecture->registers_per_block,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = REGISTERS_PER_SM,
        [cudaDevAttrMaxSharedMemoryPerBlock] = SHARED_WITHOUT_OPTIN,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = architecture->shared_per_block_optin,
        [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = architecture->shared_per_sm,
        [cudaDevAttrReservedSharedMemoryPerBlock] = architecture->shared_reserved,
        [cudaDevAttrWarpSize] = WARP_SIZE,
        [cudaDevAttrMaxThreadsPerBlock] = MAX_THREADS_PER_BLOCK,
        [cudaDevAttrMaxBlockDimX] = MAX_THREADS_PER_BLOCK,
        [cudaDevAttrMaxBlockDimY] = MAX_THREADS_PER_BLOCK,
        [cudaDevAttrMaxBlockDimZ] = MAX_BLOCK_Z,
        [cudaDevAttrMaxGridDimX] = MAX_GRID_X,
        [cudaDevAttrMaxGridDimY] = MAX_GRID_YZ,
        [cudaDevAttrMaxGridDimZ] = MAX_GRID_YZ,
        [cudaDevAttrTotalConstantMemory] = 65536,
        [cudaDevAttrMaxPitch] = INT_MAX,
        [cudaDevAttrClockRate] = 1980000,
        [cudaDevAttrMemoryClockRate] = 2619000,
        [cudaDevAttrGlobalMemoryBusWidth] = 5120,
        [cudaDevAttrL2CacheSize] = 50 << 20,
        [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
        [cudaDevAttrTextureAlignment] = 512,
        [cudaDevAttrTexturePitchAlignment] = 32,
        [cudaDevAttrMaxTexture1DWidth] = 131072,
        [cudaDevAttrMaxTexture2DWidth] = 131072,
        [cudaDevAttrMaxTexture2DHeight] = 65536,
        [cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28,
        [cudaDevAttrAsyncEngineCount] = 2,
        [cudaDevAttrGpuOverlap] = true,
        [cudaDevAttrConcurrentKernels] = true,
        [cudaDevAttrCanMapHostMemory] = true,
        [cudaDevAttrUnifiedAddressing] = true,
        [cudaDevAttrStreamPrioritiesSupported] = true,
        [cudaDevAttrManagedMemory] = true,
        [cudaDevAttrConcurrentManagedAccess] = true,
        [cudaDevAttrCooperativeLaunch] = true,
        [cudaDevAttrHostRegisterSupported] = true,
        [cudaDevAttrCanUseHostPointerForRegisteredMem] = true,
        [cudaDevAttrMemoryPoolsSupported] = true,
    };
    if (which < 1 || which >= cudaDevAttrMax)
        return cudaErrorInvalidValue;
    *value = values[which];
    return cudaSuccess;
}

// Stacks and printf's buffer grow as they need to, so only the heap's limit has any effect.
static cudaError_t limit(SELF, int which, size_t *value, bool set)
{
    static size_t others[] = {[cudaLimitStackSize] = 1024,
                              [cudaLimitPrintfFifoSize] = 32 << 20,
                              [cudaLimitPersistingL2CacheSize] = 0};
    if ((size_t)which >= G_N_ELEMENTS(others))
        return cudaErrorUnsupportedLimit;
    size_t *held = which == cudaLimitMallocHeapSize ? &machine->heap.bytes : &others[which];
    if (set && which == cudaLimitMallocHeapSize && machine->heap.space)
        return cudaErrorInvalidValue;
    *held = *value = set ? *value : *held;
    return cudaSuccess;
}

static size_t free_memory(SELF)
{
    return machine->memory.limit - machine->memory.used_bytes;
}

// PTX alone does not tell how many registers the machine code would take.
static void measure_kernel(SELF, DeviceKernel *kernel, int *registers, int *static_shared)
{
    *registers = 0;
    *static_shared =
        (int)(((const Program *)kernel)->dynamic_shared_start - ((const Program *)kernel)->shared_gaps) -
        device->architecture->shared_reserved;
}

void cpu_add_services(Device *device, Machine *its_machine)
{
    machine = its_machine;
    device->enter = enter;
    device->fill_rows = fill_rows;
    device->adopt_host = adopt_host;
    device->forget_host = forget_host;
    device->prefetch = prefetch;
    device->query_stream = device->sync_stream;
    device->call_host = call_host;
    device->attribute = attribute;
    device->limit = limit;
    device->free_memory = free_memory;
    device->measure_kernel = measure_kernel;
}
