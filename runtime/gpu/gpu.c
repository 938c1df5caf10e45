// The device interface's handles are the driver's own, so NVIDIA's libraries can share them.
#include "runtime/gpu/gpu.h"

#include "runtime/gpu/driver.h"
#include "runtime/gpu/hold.h"
#include "runtime/gpu/memory.h"
#include "runtime/gpu/services.h"
#include "runtime/gpu/texture.h"
#include "runtime/ops/printing.h"

static CUcontext context;
static GHashTable *prepared; // from each kernel that is ready to launch to its module

static cudaError_t load_module(SELF, GBytes *cubin, GBytes *, DeviceModule **module)
{
    return runtime_status(driver.cuModuleLoadData((CUmodule *)module, g_bytes_get_data(cubin, NULL)));
}

static gboolean is_in_module(void *, void *its_module, void *module)
{
    return its_module == module;
}

static void unload_module(SELF, DeviceModule *module)
{
    g_hash_table_foreach_remove(prepared, is_in_module, module);
    driver.cuModuleUnload((CUmodule)module);
}

// A first launch sets up what the kernel needs of printf, malloc and the stack, which takes up to 20 ms.
// Making a graph of the kernel does the same and runs nothing.
static void prepare_to_launch(CUfunction kernel)
{
    enum { MOST_PARAMETER_BYTES = 32764 };
    static char zeros[MOST_PARAMETER_BYTES];
    static void *arguments[MOST_PARAMETER_BYTES / sizeof(int)];
    for (size_t i = 0; !arguments[G_N_ELEMENTS(arguments) - 1]; i++)
        arguments[i] = zeros;
    CUDA_KERNEL_NODE_PARAMS launch = {kernel, 1, 1, 1, 1, 1, 1, .kernelParams = arguments};
    CUgraph graph;
    CUgraphNode node;
    CUgraphExec ready;
    if (driver.cuGraphCreate(&graph, 0) != CUDA_SUCCESS)
        return;
    if (driver.cuGraphAddKernelNode(&node, graph, NULL, 0, &launch) == CUDA_SUCCESS &&
        driver.cuGraphInstantiateWithFlags(&ready, graph, 0) == CUDA_SUCCESS)
        driver.cuGraphExecDestroy(ready);
    driver.cuGraphDestroy(graph);
}

static cudaError_t find_kernel(SELF, DeviceModule *module, const char *symbol, DeviceKernel **kernel)
{
    CUresult status = driver.cuModuleGetFunction((CUfunction *)kernel, (CUmodule)module, symbol);
    if (status == CUDA_SUCCESS && g_hash_table_insert(prepared, *kernel, module))
        prepare_to_launch((CUfunction)*kernel);
    return runtime_status(status);
}

static cudaError_t find_variable(SELF, DeviceModule *module, const char *symbol, Address *address,
                                 size_t *bytes)
{
    CUdeviceptr found = 0;
    CUresult status = driver.cuModuleGetGlobal(&found, bytes, (CUmodule)module, symbol);
    *address = found;
    return runtime_status(status);
}

static cudaError_t allow_dynamic_shared(SELF, DeviceKernel *kernel, size_t bytes)
{
    return runtime_status(driver.cuFuncSetAttribute(
        (CUfunction)kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes));
}

static cudaError_t copy(SELF, Address to, Address from, size_t bytes, DeviceStream *stream, bool async)
{
    return runtime_status(async ? driver.cuMemcpyAsync(to, from, bytes, (CUstream)stream)
                                : driver.cuMemcpy(to, from, bytes));
}

static cudaError_t fill(SELF, Address to, uint32_t value, int width, size_t count, DeviceStream *stream)
{
    return runtime_status(width == 1
                              ? driver.cuMemsetD8Async(to, (unsigned char)value, count, (CUstream)stream)
                              : driver.cuMemsetD32Async(to, value, count, (CUstream)stream));
}

static cudaError_t launch_kernel(SELF, const DeviceLaunch *launch)
{
    CUfunction kernel = (CUfunction)launch->kernel;
    CUstream stream = (CUstream)launch->stream;
    Dim3 grid = launch->grid, block = launch->block;
    if (launch->cooperative)
        return runtime_status(driver.cuLaunchCooperativeKernel(kernel, grid.x, grid.y, grid.z, block.x,
                                                               block.y, block.z, launch->shared, stream,
                                                               launch->arguments));
    return runtime_status(driver.cuLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                                launch->shared, stream, launch->arguments, NULL));
}

static cudaError_t create_stream(SELF, bool nonblocking, int priority, DeviceStream **stream)
{
    unsigned flags = nonblocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
    return runtime_status(driver.cuStreamCreateWithPriority((CUstream *)stream, flags, priority));
}

static void destroy_stream(SELF, DeviceStream *stream)
{
    driver.cuStreamDestroy((CUstream)stream);
}

static cudaError_t create_event(SELF, DeviceEvent **event)
{
    return runtime_status(driver.cuEventCreate((CUevent *)event, CU_EVENT_DEFAULT));
}

static void destroy_event(SELF, DeviceEvent *event)
{
    driver.cuEventDestroy((CUevent)event);
}

static cudaError_t record(SELF, DeviceEvent *event, DeviceStream *stream)
{
    return runtime_status(driver.cuEventRecord((CUevent)event, (CUstream)stream));
}

static cudaError_t wait_for_event(SELF, DeviceStream *stream, DeviceEvent *event)
{
    return runtime_status(driver.cuStreamWaitEvent((CUstream)stream, (CUevent)event, 0));
}

static void enter(SELF)
{
    driver.cuCtxSetCurrent(context);
}

static cudaError_t query(SELF, DeviceEvent *event)
{
    enter(device); // this may be the calling thread's first CUDA call
    return runtime_status(driver.cuEventQuery((CUevent)event));
}

static cudaError_t elapsed(SELF, DeviceEvent *from, DeviceEvent *to, double *ms)
{
    float measured = 0;
    CUresult status = driver.cuEventElapsedTime(&measured, (CUevent)from, (CUevent)to);
    *ms = measured;
    return runtime_status(status);
}

static cudaError_t sync_event(SELF, DeviceEvent *event)
{
    return runtime_status(driver.cuEventSynchronize((CUevent)event));
}

static cudaError_t sync_stream(SELF, DeviceStream *stream)
{
    return runtime_status(driver.cuStreamSynchronize((CUstream)stream));
}

static cudaError_t sync_device(SELF)
{
    return runtime_status(driver.cuCtxSynchronize());
}

Device *gpu_open(int number, const GpuInfo *info, GError **error)
{
    CUdevice gpu;
    driver.cuDeviceGet(&gpu, number);
    if (!driver_succeeded(driver.cuDevicePrimaryCtxRetain(&context, gpu), "the GPU is not available", error))
        return NULL;
    driver.cuCtxSetCurrent(context);
    driver.cuCtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, (size_t)FEW_PRINTF_CALLS * BYTES_PER_PRINTF);
    prepared = g_hash_table_new(NULL, NULL);
    int reads_pageable = 0;
    driver.cuDeviceGetAttribute(&reads_pageable, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, gpu);

    static Device device = {
        .load_module = load_module,
        .unload_module = unload_module,
        .find_kernel = find_kernel,
        .find_variable = find_variable,
        .allow_dynamic_shared = allow_dynamic_shared,
        .allocate = gpu_allocate,
        .release = gpu_release,
        .copy = copy,
        .fill = fill,
        .launch = launch_kernel,
        .create_stream = create_stream,
        .destroy_stream = destroy_stream,
        .create_event = create_event,
        .destroy_event = destroy_event,
        .record = record,
        .wait = wait_for_event,
        .query = query,
        .elapsed = elapsed,
        .sync_event = sync_event,
        .sync_stream = sync_stream,
        .sync = sync_device,
        .enter = enter,
    };
    gpu_add_holds(&device);
    gpu_add_textures(&device);
    gpu_add_services(&device, gpu);
    device.driver_version = info->driver_version;
    device.architecture = &info->architecture;
    device.reads_pageable = reads_pageable;
    return &device;
}
