// What nvcc gives host code without being asked, and the calls that a split program's kernels become.
// nvcc reads this too, for the parts that are not under __CUDACC__.
#pragma once

#include <cuda_runtime.h>

#ifndef __CUDACC__
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#undef __launch_bounds__
#undef __maxnreg__
#undef __cluster_dims__
#undef __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __grid_constant__
#define __WARPBOX__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

// So that `using namespace` finds them, though their headers are for the device alone.
namespace cooperative_groups {}
namespace nvcuda { namespace wmma {} }
namespace cub {}

#define WARPBOX_ORDER(Result, A, B) \
    static inline Result min(A a, B b) { return (Result)b < (Result)a || a != a ? b : a; } \
    static inline Result max(A a, B b) { return (Result)b > (Result)a || a != a ? b : a; }
#define WARPBOX_ORDERS(Narrow, Wide) \
    WARPBOX_ORDER(Narrow, Narrow, Narrow) WARPBOX_ORDER(Wide, Wide, Wide) WARPBOX_ORDER(Wide, Narrow, Wide) WARPBOX_ORDER(Wide, Wide, Narrow)
WARPBOX_ORDERS(int, unsigned)
WARPBOX_ORDERS(long, unsigned long)
WARPBOX_ORDERS(long long, unsigned long long)
WARPBOX_ORDERS(float, double)
#define WARPBOX_NAMED_ORDER(T, prefix) \
    static inline T prefix##min(T a, T b) { return min(a, b); } \
    static inline T prefix##max(T a, T b) { return max(a, b); }
WARPBOX_NAMED_ORDER(unsigned, u) WARPBOX_NAMED_ORDER(long long, ll) WARPBOX_NAMED_ORDER(unsigned long long, ull)
#define WARPBOX_MATHS(name, value) \
    static inline double name(double x) { return value; } \
    static inline float name##f(float x) { return (float)name((double)x); } \
    static inline float name(float x) { return name##f(x); }
// Newer C libraries have some of these.
#if !__GLIBC_PREREQ(2, 42)
WARPBOX_MATHS(rsqrt, 1 / sqrt(x))
#endif
#if !__GLIBC_PREREQ(2, 41)
WARPBOX_MATHS(sinpi, x == rint(x) ? copysign(0, x) : sin(M_PI * remainder(x, 2)))
WARPBOX_MATHS(cospi, sinpi(0.5 - fabs(remainder(x, 2))))
#endif
WARPBOX_MATHS(rcbrt, 1 / cbrt(x))
WARPBOX_MATHS(normcdf, erfc(-x * M_SQRT1_2) / 2)

extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
extern "C" void warpbox_launch_configured(const void *kernel, void **arguments);
extern "C" void *warpbox_managed(const char *name);
extern "C" [[noreturn]] void warpbox_device_only();
extern "C" void warpbox_launched();

static inline unsigned warpbox_configure(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0)
{
    return __cudaPushCallConfiguration(grid, block, shared, stream);
}

template <class T> struct warpbox_is_reference { enum { value = 0 }; };
template <class T> struct warpbox_is_reference<T &> { enum { value = 1 }; };

// A reference is passed as the address that it stands for.
template <class... T> struct warpbox_launcher {
    static void launch(const void *kernel, T &...parameters)
    {
        void *addresses[] = {(void *)__builtin_addressof(parameters)..., nullptr}, *arguments[sizeof...(T) + 1];
        const bool is_reference[] = {warpbox_is_reference<T>::value != 0 ..., false};
        for (size_t i = 0; i <= sizeof...(T); i++)
            arguments[i] = is_reference[i] ? &addresses[i] : addresses[i];
        warpbox_launch_configured(kernel, arguments);
    }
};

// The overloads that cuda_runtime.h keeps for nvcc.
template <class T> cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{ return ::cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind); }
template <class T> cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{ return ::cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind); }
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)
{ return ::cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream); }
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)
{ return ::cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream); }
template <class T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol)
{ return ::cudaGetSymbolAddress(address, (const void *)&symbol); }
template <class T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{ return ::cudaGetSymbolSize(bytes, (const void *)&symbol); }
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{ return ::cudaFuncGetAttributes(attributes, (const void *)kernel); }
template <class T> cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{ return ::cudaFuncSetAttribute((const void *)kernel, attribute, value); }
template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference)
{ return ::cudaFuncSetCacheConfig((const void *)kernel, preference); }
#endif

#ifndef __CUDA_ARCH__
extern "C" void warpbox_loaded();
__attribute__((constructor(101))) static void warpbox_say_loaded() { warpbox_loaded(); }

extern "C" cudaError_t warpbox_prefetch(const void *address, size_t bytes, bool to_device, cudaStream_t stream);
extern "C" cudaError_t warpbox_advise(const void *address, size_t bytes, int advice);
#if CUDART_VERSION < 13000
extern "C" inline cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, int device, cudaStream_t stream)
{ return warpbox_prefetch(address, bytes, device != cudaCpuDeviceId, stream); }
extern "C" inline cudaError_t cudaMemAdvise(const void *address, size_t bytes, cudaMemoryAdvise advice, int)
{ return warpbox_advise(address, bytes, advice); }
#else
extern "C" inline cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, cudaMemLocation place, unsigned, cudaStream_t stream)
{ return warpbox_prefetch(address, bytes, place.type == cudaMemLocationTypeDevice, stream); }
extern "C" inline cudaError_t cudaMemAdvise(const void *address, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation)
{ return warpbox_advise(address, bytes, advice); }
#endif

// The struct's layout changes between toolkits, so it is filled here, where the program's own is known.
extern "C" cudaError_t warpbox_device_identity(int device, char *name, size_t *memory);
extern "C" int warpbox_attribute(int attribute);

extern "C" inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    cudaDeviceProp found = {};
    cudaError_t status = warpbox_device_identity(device, properties ? found.name : nullptr, &found.totalGlobalMem);
    if (status != cudaSuccess)
        return status;
#define WARPBOX_FIELD(field, attribute) found.field = warpbox_attribute(cudaDevAttr##attribute);
    WARPBOX_FIELD(major, ComputeCapabilityMajor) WARPBOX_FIELD(minor, ComputeCapabilityMinor)
    WARPBOX_FIELD(multiProcessorCount, MultiProcessorCount) WARPBOX_FIELD(warpSize, WarpSize)
    WARPBOX_FIELD(maxThreadsPerBlock, MaxThreadsPerBlock) WARPBOX_FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor)
    WARPBOX_FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor)
    WARPBOX_FIELD(maxThreadsDim[0], MaxBlockDimX) WARPBOX_FIELD(maxThreadsDim[1], MaxBlockDimY) WARPBOX_FIELD(maxThreadsDim[2], MaxBlockDimZ)
    WARPBOX_FIELD(maxGridSize[0], MaxGridDimX) WARPBOX_FIELD(maxGridSize[1], MaxGridDimY) WARPBOX_FIELD(maxGridSize[2], MaxGridDimZ)
    WARPBOX_FIELD(regsPerBlock, MaxRegistersPerBlock) WARPBOX_FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor)
    WARPBOX_FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock) WARPBOX_FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin)
    WARPBOX_FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor) WARPBOX_FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock)
    WARPBOX_FIELD(totalConstMem, TotalConstantMemory) WARPBOX_FIELD(memPitch, MaxPitch) WARPBOX_FIELD(memoryBusWidth, GlobalMemoryBusWidth)
    WARPBOX_FIELD(l2CacheSize, L2CacheSize) WARPBOX_FIELD(persistingL2CacheMaxSize, MaxPersistingL2CacheSize)
    WARPBOX_FIELD(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize)
    WARPBOX_FIELD(textureAlignment, TextureAlignment) WARPBOX_FIELD(texturePitchAlignment, TexturePitchAlignment) WARPBOX_FIELD(surfaceAlignment, SurfaceAlignment)
    WARPBOX_FIELD(maxTexture1D, MaxTexture1DWidth) WARPBOX_FIELD(maxTexture2D[0], MaxTexture2DWidth) WARPBOX_FIELD(maxTexture2D[1], MaxTexture2DHeight)
    WARPBOX_FIELD(maxTexture3D[0], MaxTexture3DWidth) WARPBOX_FIELD(maxTexture3D[1], MaxTexture3DHeight) WARPBOX_FIELD(maxTexture3D[2], MaxTexture3DDepth)
    WARPBOX_FIELD(maxTexture1DLayered[0], MaxTexture1DLayeredWidth) WARPBOX_FIELD(maxTexture1DLayered[1], MaxTexture1DLayeredLayers)
    WARPBOX_FIELD(maxTexture2DLayered[0], MaxTexture2DLayeredWidth) WARPBOX_FIELD(maxTexture2DLayered[1], MaxTexture2DLayeredHeight)
    WARPBOX_FIELD(maxTexture2DLayered[2], MaxTexture2DLayeredLayers)
    WARPBOX_FIELD(maxTexture2DLinear[0], MaxTexture2DLinearWidth) WARPBOX_FIELD(maxTexture2DLinear[1], MaxTexture2DLinearHeight)
    WARPBOX_FIELD(maxTexture2DLinear[2], MaxTexture2DLinearPitch) WARPBOX_FIELD(maxSurface1D, MaxSurface1DWidth)
    WARPBOX_FIELD(maxSurface2D[0], MaxSurface2DWidth) WARPBOX_FIELD(maxSurface2D[1], MaxSurface2DHeight)
    WARPBOX_FIELD(multiGpuBoardGroupID, MultiGpuBoardGroupID) WARPBOX_FIELD(pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables)
    WARPBOX_FIELD(integrated, Integrated) WARPBOX_FIELD(canMapHostMemory, CanMapHostMemory) WARPBOX_FIELD(concurrentKernels, ConcurrentKernels)
    WARPBOX_FIELD(asyncEngineCount, AsyncEngineCount) WARPBOX_FIELD(unifiedAddressing, UnifiedAddressing) WARPBOX_FIELD(ECCEnabled, EccEnabled)
    WARPBOX_FIELD(pciBusID, PciBusId) WARPBOX_FIELD(pciDeviceID, PciDeviceId) WARPBOX_FIELD(pciDomainID, PciDomainId) WARPBOX_FIELD(tccDriver, TccDriver)
    WARPBOX_FIELD(streamPrioritiesSupported, StreamPrioritiesSupported) WARPBOX_FIELD(globalL1CacheSupported, GlobalL1CacheSupported)
    WARPBOX_FIELD(localL1CacheSupported, LocalL1CacheSupported) WARPBOX_FIELD(managedMemory, ManagedMemory) WARPBOX_FIELD(isMultiGpuBoard, IsMultiGpuBoard)
    WARPBOX_FIELD(hostNativeAtomicSupported, HostNativeAtomicSupported) WARPBOX_FIELD(pageableMemoryAccess, PageableMemoryAccess)
    WARPBOX_FIELD(concurrentManagedAccess, ConcurrentManagedAccess) WARPBOX_FIELD(computePreemptionSupported, ComputePreemptionSupported)
    WARPBOX_FIELD(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem) WARPBOX_FIELD(cooperativeLaunch, CooperativeLaunch)
    WARPBOX_FIELD(directManagedMemAccessFromHost, DirectManagedMemAccessFromHost) WARPBOX_FIELD(hostRegisterSupported, HostRegisterSupported)
    WARPBOX_FIELD(memoryPoolsSupported, MemoryPoolsSupported) WARPBOX_FIELD(clusterLaunch, ClusterLaunch)
#if CUDART_VERSION < 13000
    WARPBOX_FIELD(clockRate, ClockRate) WARPBOX_FIELD(memoryClockRate, MemoryClockRate) WARPBOX_FIELD(computeMode, ComputeMode)
    WARPBOX_FIELD(deviceOverlap, GpuOverlap) WARPBOX_FIELD(kernelExecTimeoutEnabled, KernelExecTimeout)
    WARPBOX_FIELD(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio)
#endif
#undef WARPBOX_FIELD
    *properties = found;
    return cudaSuccess;
}
#endif
