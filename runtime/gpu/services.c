#include "runtime/gpu/services.h"

#include "runtime/gpu/driver.h"
#include "runtime/gpu/gpu.h"

static CUdevice gpu;

static cudaError_t copy_rows(SELF, const RowsCopy *copy)
{
    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = copy->from,
                          .srcPitch = copy->from_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = copy->to,
                          .dstPitch = copy->to_pitch,
                          .WidthInBytes = copy->bytes,
                          .Height = copy->rows};
    return runtime_status(copy->async ? driver.cuMemcpy2DAsync(&rows, (CUstream)copy->stream)
                                      : driver.cuMemcpy2DUnaligned(&rows));
}

static cudaError_t fill_rows(SELF, Address to, size_t pitch, uint8_t value, size_t bytes, size_t rows,
                             DeviceStream *stream)
{
    return runtime_status(driver.cuMemsetD2D8Async(to, pitch, value, bytes, rows, (CUstream)stream));
}

static cudaError_t adopt_host(SELF, Address address, size_t bytes)
{
    return runtime_status(driver.cuMemHostRegister((void *)address, bytes, CU_MEMHOSTREGISTER_DEVICEMAP));
}

static void forget_host(SELF, Address address)
{
    driver.cuMemHostUnregister((void *)address);
}

static cudaError_t prefetch(SELF, Address address, size_t bytes, bool to_device, DeviceStream *stream)
{
    return runtime_status(
        driver.cuMemPrefetchAsync(address, bytes, to_device ? gpu : CU_DEVICE_CPU, (CUstream)stream));
}

static cudaError_t query_stream(SELF, DeviceStream *stream)
{
    return runtime_status(driver.cuStreamQuery((CUstream)stream));
}

static cudaError_t call_host(SELF, DeviceStream *stream, void (*function)(void *), void *data)
{
    return runtime_status(driver.cuLaunchHostFunc((CUstream)stream, function, data));
}

static cudaError_t attribute(SELF, int which, int *value)
{
    return runtime_status(driver.cuDeviceGetAttribute(value, which, gpu));
}

static cudaError_t limit(SELF, int which, size_t *value, bool set)
{
    return runtime_status(set ? driver.cuCtxSetLimit(which, *value) : driver.cuCtxGetLimit(value, which));
}

static size_t free_memory(SELF)
{
    return gpu_free_memory();
}

static void measure_kernel(SELF, DeviceKernel *kernel, int *registers, int *static_shared)
{
    driver.cuFuncGetAttribute(registers, CU_FUNC_ATTRIBUTE_NUM_REGS, (CUfunction)kernel);
    driver.cuFuncGetAttribute(static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, (CUfunction)kernel);
}

void gpu_add_services(Device *device, int its_gpu)
{
    gpu = its_gpu;
    device->copy_rows = copy_rows;
    device->fill_rows = fill_rows;
    device->adopt_host = adopt_host;
    device->forget_host = forget_host;
    device->prefetch = prefetch;
    device->query_stream = query_stream;
    device->call_host = call_host;
    device->attribute = attribute;
    device->limit = limit;
    device->free_memory = free_memory;
    device->measure_kernel = measure_kernel;
}
