// The Driver API's entry points, from one table, so that the binary starts where there is no libcuda.
#pragma once

#include <cuda.h>
#include <driver_types.h>
#include <glib.h>

// Newer headers rename these to symbols that older drivers lack.
#undef cuEventElapsedTime
#undef cuMemPrefetchAsync
CUresult cuMemPrefetchAsync(CUdeviceptr devPtr, size_t count, CUdevice dstDevice, CUstream hStream);
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);

// clang-format off
#define DRIVER_SYMBOLS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxRetain) X(cuCtxSetCurrent) X(cuCtxSynchronize) X(cuCtxSetLimit)  \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuModuleGetGlobal) \
    X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchKernel) X(cuLaunchCooperativeKernel) \
    X(cuMemGetInfo) X(cuMemAlloc) X(cuMemAllocManaged) X(cuMemHostAlloc) X(cuMemFree) X(cuMemFreeHost) \
    X(cuMemcpy) X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuMemsetD32Async) \
    X(cuArrayCreate) X(cuArrayDestroy) X(cuMemcpy2D) X(cuMemcpy2DAsync) \
    X(cuTexObjectCreate) X(cuTexObjectDestroy) \
    X(cuStreamCreateWithPriority) X(cuStreamDestroy) X(cuStreamWaitEvent) X(cuStreamSynchronize) \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventQuery) X(cuEventElapsedTime) \
    X(cuEventSynchronize) \
    X(cuMemcpy2DUnaligned) X(cuMemsetD2D8Async) X(cuMemHostRegister) X(cuMemHostUnregister) \
    X(cuMemPrefetchAsync) X(cuStreamQuery) X(cuStreamWaitValue32) X(cuLaunchHostFunc) X(cuCtxGetLimit) \
    X(cuGraphCreate) X(cuGraphAddKernelNode) X(cuGraphInstantiateWithFlags) X(cuGraphExecDestroy) X(cuGraphDestroy)
// clang-format on

typedef struct {
#define X(symbol) typeof(symbol) *(symbol);
    DRIVER_SYMBOLS(X)
#undef X
} Driver;

extern Driver driver;

// The first parameter of the device interface, of no use where there is only one GPU to a process.
#define SELF [[maybe_unused]] Device *device

// Opens libcuda and calls cuInit, once.
bool driver_open(GError **error);
// Sets `error` to `what` and the driver's words for a status that is not success.
bool driver_succeeded(CUresult status, const char *what, GError **error);

// The two APIs number their errors alike.
static inline cudaError_t runtime_status(CUresult status)
{
    return (cudaError_t)status;
}
