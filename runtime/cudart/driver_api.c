// The Driver API's twins of the runtime's calls. Each is defined under the versioned name that programs link
// to, whatever our own cuda.h calls it. All contexts are the primary one.
#include "runtime/cudart/driver_api.h"
#include "runtime/ops/status.h"

#define CONTEXT ((CUcontext)(&program))

static cudaError_t set_context(CUcontext *context, bool current)
{
    program.has_context = current;
    return context ? GIVE(context, CONTEXT) : cudaSuccess;
}

static cudaError_t copy(CUdeviceptr to, CUdeviceptr from, size_t bytes, enum cudaMemcpyKind kind,
                        const CUstream *stream)
{
    return copy_checked((void *)to, (void *)from, one_row((int64_t)bytes), kind, stream);
}

static cudaError_t copy_rows(const CUDA_MEMCPY2D *rows, const CUstream *stream)
{
    if (rows->srcMemoryType == CU_MEMORYTYPE_ARRAY || rows->dstMemoryType == CU_MEMORYTYPE_ARRAY)
        return REFUSE(cudaErrorNotSupported, "unsupported",
                      "warpbox copies to and from arrays only through the runtime API.");
    char *to = rows->dstMemoryType == CU_MEMORYTYPE_HOST ? rows->dstHost : (char *)rows->dstDevice;
    const char *from = rows->srcMemoryType == CU_MEMORYTYPE_HOST ? rows->srcHost : (char *)rows->srcDevice;
    Extent extent = {(int64_t)rows->WidthInBytes, (int64_t)rows->Height, (int64_t)rows->dstPitch,
                     (int64_t)rows->srcPitch};
    cudaError_t status = copy_checked(to + rows->dstY * rows->dstPitch + rows->dstXInBytes,
                                      from + rows->srcY * rows->srcPitch + rows->srcXInBytes, extent,
                                      cudaMemcpyDefault, stream);
    return status == cudaErrorInvalidPitchValue ? cudaErrorInvalidValue : status;
}

static cudaError_t set(CUdeviceptr to, int64_t value, int width, size_t count, const CUstream *stream)
{
    return to % width ? cudaErrorInvalidValue
                      : memset_checked((void *)to, value, width, one_row((int64_t)(count * width)), stream);
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    return (CUresult)GIVE(pStr, status_driver_name((cudaError_t)error));
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    return (CUresult)GIVE(pStr, status_text((cudaError_t)error));
}

CUresult cuInit(unsigned Flags)
{
    CALL_AS(DRIVER_START, __func__, Flags ? cudaErrorInvalidValue : cudaSuccess, "i", Flags);
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    return (CUresult)GIVE(driverVersion, program.device->driver_version ? program.device->driver_version
                                                                        : toolkit_version_number());
}

CUresult cuDeviceGetCount(int *count)
{
    DRIVER_ASK(GIVE(count, 1), "");
}
CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    DRIVER_ASK(device_check_number(ordinal) ? cudaErrorInvalidDevice : GIVE(device, 0), "i", ordinal);
}
CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    DRIVER_ASK(device_identity(dev, name, len, NULL), "i", dev);
}
CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice dev)
{
    DRIVER_ASK(device_identity(dev, NULL, 0, bytes), "i", dev);
}
CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    DRIVER_ASK(device_attribute(pi, attrib, dev), "ii", attrib, dev);
}

CUresult cuCtxCreate_v2(CUcontext *pctx, unsigned flags, CUdevice dev)
{
    DRIVER_ASK(device_check_number(dev) ? cudaErrorInvalidDevice : set_context(pctx, true), "ii", flags, dev);
}
CUresult create_context(CUcontext *pctx, void *parameters, unsigned flags,
                        CUdevice dev) __asm__("cuCtxCreate_v4");
CUresult create_context(CUcontext *pctx, void *, unsigned flags, CUdevice dev)
{
    return cuCtxCreate_v2(pctx, flags, dev);
}
CUresult cuCtxDestroy_v2(CUcontext ctx)
{
    DRIVER_ASK(ctx == CONTEXT ? (set_context(NULL, false), device_reset()) : cudaErrorInvalidValue, "");
}
CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    DRIVER_ASK(GIVE(pctx, CONTEXT), "i", dev);
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice dev)
{
    DRIVER_ASK(ops_sync(program.ops, program.line, NULL), "i", dev);
}
CUresult cuCtxSetCurrent(CUcontext ctx)
{
    DRIVER_ASK(set_context(NULL, ctx), "");
}
CUresult cuCtxPushCurrent_v2(CUcontext ctx)
{
    DRIVER_ASK(set_context(NULL, ctx), "");
}
CUresult cuCtxPopCurrent_v2(CUcontext *pctx)
{
    DRIVER(set_context(pctx, true), "");
}
CUresult cuCtxGetCurrent(CUcontext *pctx)
{
    DRIVER_ASK(GIVE(pctx, program.has_context ? CONTEXT : NULL), "");
}
CUresult cuCtxGetDevice(CUdevice *device)
{
    DRIVER(GIVE(device, 0), "");
}
CUresult cuCtxSynchronize(void)
{
    DRIVER(ops_sync(program.ops, program.line, NULL), "");
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total)
{
    DRIVER(memory_info(free, total), "");
}
CUresult cuMemAlloc_v2(CUdeviceptr *dptr, size_t bytesize)
{
    DRIVER(bytesize ? memory_allocate_for_program((void **)dptr, bytesize, MEMORY_DEVICE)
                    : cudaErrorInvalidValue,
           "Pz", dptr, bytesize);
}
CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream hStream)
{
    DRIVER(memory_allocate_for_program((void **)dptr, bytesize, MEMORY_DEVICE), "Pzs", dptr, bytesize,
           hStream);
}
CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    DRIVER(memory_allocate_for_program((void **)dptr, bytesize, MEMORY_MANAGED), "Pzi", dptr, bytesize,
           flags);
}
CUresult cuMemAllocPitch_v2(CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes, size_t Height,
                            unsigned ElementSizeBytes)
{
    DRIVER(memory_allocate_pitched((void **)dptr, pPitch, WidthInBytes, Height), "Pzzi", dptr, WidthInBytes,
           Height, ElementSizeBytes);
}
CUresult cuMemAllocHost_v2(void **pp, size_t bytesize)
{
    DRIVER(memory_allocate_for_program(pp, bytesize, MEMORY_PINNED), "Pz", pp, bytesize);
}
CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags)
{
    DRIVER(memory_allocate_for_program(pp, bytesize, MEMORY_PINNED), "Pzi", pp, bytesize, Flags);
}
CUresult cuMemHostRegister_v2(void *p, size_t bytesize, unsigned Flags)
{
    DRIVER(memory_register(p, bytesize), "pzi", p, bytesize, Flags);
}
CUresult cuMemHostUnregister(void *p)
{
    DRIVER(memory_unregister(p), "p", p);
}
CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *pdptr, void *p, unsigned Flags)
{
    DRIVER(memory_device_pointer((void **)pdptr, p), "Ppi", pdptr, p, Flags);
}
CUresult cuMemFree_v2(CUdeviceptr dptr)
{
    DRIVER(memory_free((void *)dptr, false), "p", (void *)dptr);
}
CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream)
{
    DRIVER(memory_free((void *)dptr, false), "ps", (void *)dptr, hStream);
}
CUresult cuMemFreeHost(void *p)
{
    DRIVER(memory_free(p, true), "p", p);
}

#define COPY(name, async_name, To, From, kind)                                                               \
    CUresult name(To to, From from, size_t bytes)                                                            \
    {                                                                                                        \
        DRIVER(copy((CUdeviceptr)to, (CUdeviceptr)from, bytes, kind, NULL), "ppz", (void *)to, (void *)from, \
               bytes);                                                                                       \
    }                                                                                                        \
    CUresult async_name(To to, From from, size_t bytes, CUstream stream)                                     \
    {                                                                                                        \
        DRIVER(copy((CUdeviceptr)to, (CUdeviceptr)from, bytes, kind, &stream), "ppzs", (void *)to,           \
               (void *)from, bytes, stream);                                                                 \
    }
#define MEMSET(name, async_name, Value)                                                                      \
    CUresult name(CUdeviceptr to, Value value, size_t count)                                                 \
    {                                                                                                        \
        DRIVER(set(to, value, sizeof value, count, NULL), "piz", (void *)to, (int)value, count);             \
    }                                                                                                        \
    CUresult async_name(CUdeviceptr to, Value value, size_t count, CUstream stream)                          \
    {                                                                                                        \
        DRIVER(set(to, value, sizeof value, count, &stream), "pizs", (void *)to, (int)value, count, stream); \
    }
COPY(cuMemcpy, cuMemcpyAsync, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
COPY(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, cudaMemcpyHostToDevice)
COPY(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, void *, CUdeviceptr, cudaMemcpyDeviceToHost)
COPY(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)
MEMSET(cuMemsetD8_v2, cuMemsetD8Async, unsigned char)
MEMSET(cuMemsetD32_v2, cuMemsetD32Async, unsigned)
CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *pCopy)
{
    DRIVER(copy_rows(pCopy, NULL), "zz", pCopy->WidthInBytes, pCopy->Height);
}
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *pCopy, CUstream hStream)
{
    DRIVER(copy_rows(pCopy, &hStream), "zzs", pCopy->WidthInBytes, pCopy->Height, hStream);
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
    DRIVER(stream_create(phStream, Flags, 0), "Si", phStream, Flags);
}
CUresult cuStreamCreateWithPriority(CUstream *phStream, unsigned flags, int priority)
{
    DRIVER(stream_create(phStream, flags, priority), "Sii", phStream, flags, priority);
}
CUresult cuStreamDestroy_v2(CUstream hStream)
{
    return (CUresult)stream_destroy_call(DRIVER_CALL, __func__, hStream);
}
CUresult cuStreamSynchronize(CUstream hStream)
{
    DRIVER(stream_wait(hStream, false), "s", hStream);
}
CUresult cuStreamQuery(CUstream hStream)
{
    DRIVER(stream_wait(hStream, true), "s", hStream);
}
CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags)
{
    DRIVER(stream_wait_event(hStream, hEvent), "sei", hStream, hEvent, Flags);
}
CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void *userData)
{
    DRIVER(stream_call(hStream, fn, userData), "s", hStream);
}
CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    DRIVER(event_create(phEvent, Flags), "Ei", phEvent, Flags);
}
CUresult cuEventDestroy_v2(CUevent hEvent)
{
    return (CUresult)event_destroy_call(DRIVER_CALL, __func__, hEvent);
}
CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    DRIVER(event_record(hEvent, hStream), "es", hEvent, hStream);
}
CUresult cuEventSynchronize(CUevent hEvent)
{
    DRIVER(event_wait(hEvent, false), "e", hEvent);
}
CUresult cuEventQuery(CUevent hEvent)
{
    DRIVER(event_wait(hEvent, true), "e", hEvent);
}
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
    DRIVER(event_elapsed(pMilliseconds, hStart, hEnd), "fee", pMilliseconds, hStart, hEnd);
}
CUresult cuEventElapsedTime_v2(float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
    return cuEventElapsedTime(pMilliseconds, hStart, hEnd);
}
