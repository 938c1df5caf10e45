// Launches, and questions about kernels.
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime/compile/occupancy.h"
#include "runtime/compile/symbols.h"
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"
#include "runtime/ops/printing.h"
#include "runtime/report/wording.h"

enum { MAX_LIMITS = 256, MAX_NESTED_LAUNCHES = 16 };

typedef struct {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    int line;
} Configuration;

// A launch's arguments may themselves launch.
static thread_local Configuration configurations[MAX_NESTED_LAUNCHES];
static thread_local int configuration_count, configured_line;
static thread_local bool stub_was_reached;

static cudaError_t kernel_find(const void *key, Kernel **found)
{
    Kernel *kernel = *found = g_hash_table_lookup(program.kernels, key);
    if (!kernel)
        return REFUSE(cudaErrorInvalidResourceHandle, "api",
                      "This call is given something that is not a __global__ function.");
    if (kernel->handle)
        return cudaSuccess;
    return ops_settle(program.ops, program.line,
                      program.device->find_kernel(program.device,
                                                  kernel->module ? kernel->module : program_module(),
                                                  kernel->info->symbol, &kernel->handle),
                      "Loading this kernel");
}

// Device memory that we know nothing of, such as a library's, cannot be read from the host.
static bool is_host_memory(Address address)
{
    char byte;
    return process_vm_readv(getpid(), &(struct iovec){&byte, 1}, 1, &(struct iovec){(void *)address, 1}, 1,
                            0) == 1;
}

static void check_pointer(const KernelInfo *info, int index, Address address, const char *pointee)
{
    Allocation *allocation = ops_pointer(program.ops, address).allocation;
    const DeviceVariable *variable =
        allocation ? NULL : g_hash_table_lookup(program.variables, (void *)address);
    if (allocation && allocation->freed_line)
        ops_find_related(program.ops, SEVERITY_ERROR, "use-after-free", program.line, allocation->freed_line,
                         "Argument %d of %s is %s, which line %d freed. Free it after its last use.",
                         index + 1, info->name, allocation->name, allocation->freed_line);
    else if (allocation)
        allocation_set_type(allocation, element_type_named(pointee));
    else if (variable)
        ops_find_related(program.ops, SEVERITY_ERROR, "host-pointer", program.line, variable->line,
                         "Argument %d of %s is %s, which in host code is only a name for the device's "
                         "variable. Use it in the kernel "
                         "by name, or pass what cudaGetSymbolAddress gives.",
                         index + 1, info->name, variable->name);
    else if (address && is_host_memory(address))
        ops_find(program.ops, program.device->reads_pageable ? SEVERITY_WARNING : SEVERITY_ERROR,
                 "host-pointer", program.line,
                 "Argument %d of %s points into host memory: %s. Pass a pointer from cudaMalloc or "
                 "cudaMallocManaged.",
                 index + 1, info->name,
                 program.device->reads_pageable ? "this GPU can reach it, but most fault"
                                                : "a kernel that uses it faults");
}

static void check_arguments(const KernelInfo *info, void **arguments)
{
    if (!arguments || !info->parameter_types ||
        g_strv_length(info->parameter_types) != info->parameter_sizes->len)
        return;
    for (int i = 0; info->parameter_types[i]; i++) {
        const char *type = info->parameter_types[i];
        g_autofree char *pointee = type_pointed_to(type);
        if (pointee)
            check_pointer(info, i, *(Address *)arguments[i], pointee);
        else if (g_str_has_suffix(type, "&") &&
                 !ops_pointer(program.ops, *(Address *)arguments[i]).allocation)
            ops_find(program.ops, SEVERITY_ERROR, "host-pointer", program.line,
                     "Parameter %d of %s is a reference to a host variable, "
                     "which the kernel cannot reach. Take it by value.",
                     i + 1, info->name);
    }
}

static void tell_limits(const LaunchShape *shape, const Stream *stream)
{
    static GHashTable *told;
    if (!told)
        told = g_hash_table_new(g_str_hash, g_str_equal);
    guint kernel;
    if (g_hash_table_size(told) == MAX_LIMITS ||
        !g_ptr_array_find(program.setup.job->kernels, shape->kernel, &kernel))
        return;
    g_autofree char *key = g_strdup_printf("%d %u %s %d", shape->line, kernel, dim3_shape(shape->block).text,
                                           (int)shape->shared);
    if (g_hash_table_contains(told, key))
        return;
    g_hash_table_add(told, g_steal_pointer(&key));
    Limits *limits = occupancy_limits(program.device->architecture, shape->kernel, shape->grid, shape->block,
                                      shape->shared);
    limits->kernel = (int)kernel;
    limits->line = shape->line;
    limits->stream = g_strdup(stream->name);
    g_ptr_array_add(ops_lock_news(program.ops)->limits, limits);
    ops_unlock_news(program.ops);
}

cudaError_t kernel_launch(const void *key, dim3 grid, dim3 block, void **arguments, size_t shared,
                          cudaStream_t handle, bool cooperative)
{
    // Seen from here, the innermost line is the kernel's own, where its stub is.
    program.line = configured_line ? configured_line : program.line;
    configured_line = 0;
    Kernel *kernel = g_hash_table_lookup(program.kernels, key);
    if (kernel)
        ops_expect_printing(program.ops, most_printf_calls(kernel->info, (Dim3){grid.x, grid.y, grid.z},
                                                           (Dim3){block.x, block.y, block.z}));
    Stream *stream;
    cudaError_t status = kernel_find(key, &kernel);
    if (status || (status = stream_find(&handle, &stream)))
        return status;
    const KernelInfo *info = kernel->info;
    if (!arguments && info->parameter_sizes->len)
        return cudaErrorInvalidValue;
    LaunchShape shape = {info,
                         program.line,
                         {grid.x, grid.y, grid.z},
                         {block.x, block.y, block.z},
                         (int64_t)MIN(shared, INT64_MAX),
                         cooperative,
                         MAX(kernel->shared_limit, 1)};
    tell_limits(&shape, stream);
    check_arguments(info, arguments);
    if (info->cooperative && !cooperative)
        ops_find_related(program.ops, SEVERITY_WARNING, "launch-config", program.line, info->line,
                         "%s uses its grid group, and grid.sync() fails unless the launch is made with "
                         "cudaLaunchCooperativeKernel.",
                         info->name);
    status = ops_launch(program.ops, &(LaunchRequest){shape, kernel->handle, stream, arguments});
    // The CPU device already knows of a fault that a GPU would tell only the next call.
    return status == ops_fault(program.ops) ? cudaSuccess : status;
}

cudaError_t kernel_set_attribute(const void *key, int attribute, int value)
{
    Kernel *kernel;
    cudaError_t status = kernel_find(key, &kernel);
    if (status || attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
        return status;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return REFUSE(
            cudaErrorNotSupported, "unsupported",
            "warpbox can set only a kernel's dynamic shared memory and its carve-out, not attribute %d.",
            attribute);
    int room = program.device->architecture->shared_per_block_optin - kernel->info->static_shared;
    if (value < 0 || value > room)
        return REFUSE(cudaErrorInvalidValue, "launch-config",
                      "%s cannot be allowed %s bytes of dynamic shared memory: the most on this GPU is %s.",
                      kernel->info->name, grouped(value).text, grouped(room).text);
    kernel->shared_limit = value;
    return program.device->allow_dynamic_shared(program.device, kernel->handle, value);
}

cudaError_t kernel_attributes(struct cudaFuncAttributes *attributes, const void *key)
{
    Kernel *kernel;
    cudaError_t status = attributes ? kernel_find(key, &kernel) : cudaErrorInvalidValue;
    if (status != cudaSuccess)
        return status;
    // No further than every toolkit's struct goes.
    memset(attributes, 0, offsetof(struct cudaFuncAttributes, nonPortableClusterSizeAllowed) + sizeof(int));
    attributes->sharedSizeBytes = kernel->info->static_shared;
    attributes->constSizeBytes = kernel->info->constant;
    attributes->localSizeBytes = kernel->info->local;
    attributes->maxThreadsPerBlock = kernel->info->max_threads_per_block;
    attributes->numRegs = kernel->info->registers;
    attributes->ptxVersion = attributes->binaryVersion = program.device->architecture->number;
    attributes->maxDynamicSharedSizeBytes = kernel->shared_limit;
    attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return cudaSuccess;
}

cudaError_t kernel_blocks_per_sm(int *blocks, const void *key, int threads, size_t shared)
{
    Kernel *kernel;
    cudaError_t status = threads > 0 ? kernel_find(key, &kernel) : cudaErrorInvalidValue;
    if (status != cudaSuccess)
        return status;
    return GIVE(blocks,
                shared > (size_t)kernel->shared_limit
                    ? 0
                    : occupancy_blocks(program.device->architecture, kernel->info, threads, (int64_t)shared));
}

static cudaError_t launch_call(const char *name, const void *key, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream, bool cooperative)
{
    Words grid_text = dim3_shape((Dim3){grid.x, grid.y, grid.z}),
          block_text = dim3_shape((Dim3){block.x, block.y, block.z});
    cudaError_t status = call_begin(RUNTIME_CALL);
    if (status == cudaSuccess)
        status = kernel_launch(key, grid, block, arguments, shared, stream, cooperative);
    else if (configured_line)
        program.line = configured_line;
    configured_line = 0;
    return call_end(RUNTIME_CALL, name, status, "kttzs", key, grid_text.text, block_text.text, shared,
                    stream);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream)
{
    stub_was_reached = false;
    if (configuration_count == MAX_NESTED_LAUNCHES)
        return 1;
    configurations[configuration_count++] =
        (Configuration){grid, block, shared, stream, sites_current_line(NULL)};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream)
{
    if (!configuration_count) {
        CALL_AS(RUNTIME_CALL, "launch",
                REFUSE(cudaErrorMissingConfiguration, "launch-config",
                       "This kernel is called like a function. Launch it with <<<grid, block>>>."),
                "");
    }
    const Configuration *popped = &configurations[--configuration_count];
    *grid = popped->grid;
    *block = popped->block;
    *shared = popped->shared;
    *stream = popped->stream;
    configured_line = popped->line;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *key)
{
    return GIVE(kernel, key);
}

cudaError_t __cudaLaunchKernel(const void *key, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream)
{
    return launch_call("launch", key, grid, block, arguments, shared, stream, false);
}
// NOLINTEND(bugprone-reserved-identifier)

void warpbox_launch_configured(const void *key, void **arguments)
{
    Configuration it = {};
    if (__cudaPopCallConfiguration(&it.grid, &it.block, &it.shared, &it.stream) == cudaSuccess)
        __cudaLaunchKernel(key, it.grid, it.block, arguments, it.shared, it.stream);
    stub_was_reached = true;
}

void warpbox_launched(void)
{
    if (stub_was_reached) {
        stub_was_reached = false;
        return;
    }
    call_begin(RUNTIME_QUERY);
    ops_find(
        program.ops, SEVERITY_ERROR, "compile", configurations[MAX(configuration_count - 1, 0)].line,
        "What this line launches ran once, on the host, as it is not a kernel. Write __global__ before its "
        "name, in this file or in a header that it includes by name.");
    exit(EXIT_FAILURE);
}

void warpbox_device_only(void)
{
    call_begin(RUNTIME_QUERY);
    ops_find(
        program.ops, SEVERITY_ERROR, "compile", program.line,
        "Host code calls this __device__ function, which nvcc would refuse. Mark it __host__ __device__.");
    exit(EXIT_FAILURE);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream)
{
    return launch_call(__func__, func, gridDim, blockDim, args, sharedMem, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    return launch_call(__func__, func, gridDim, blockDim, args, sharedMem, stream, true);
}

// CUB and Thrust launch through this. Of its attributes only one changes what a kernel computes.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    bool cooperative = false;
    for (const cudaLaunchAttribute *attribute = config->attrs; attribute < config->attrs + config->numAttrs;
         attribute++) {
        cooperative =
            cooperative || (attribute->id == cudaLaunchAttributeCooperative && attribute->val.cooperative);
        if (attribute->id == cudaLaunchAttributeClusterDimension) {
            CALL(
                REFUSE(
                    cudaErrorNotSupported, "unsupported",
                    "warpbox cannot give a launch its clusters. Put __cluster_dims__ on the kernel instead."),
                "k", func);
        }
    }
    return launch_call(__func__, func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                       config->stream, cooperative);
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    CALL(kernel_set_attribute(func, attr, value), "kii", func, attr, value);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    CALL(kernel_attributes(attr, func), "k", func);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    CALL(kernel_set_attribute(func, cudaFuncAttributePreferredSharedMemoryCarveout, 0), "ki", func,
         cacheConfig);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize,
                                                          size_t dynamicSMemSize)
{
    CALL(kernel_blocks_per_sm(numBlocks, func, blockSize, dynamicSMemSize), "kiz", func, blockSize,
         dynamicSMemSize);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize, size_t dynamicSMemSize,
                                                                   unsigned flags)
{
    CALL(kernel_blocks_per_sm(numBlocks, func, blockSize, dynamicSMemSize), "kizi", func, blockSize,
         dynamicSMemSize, flags);
}
