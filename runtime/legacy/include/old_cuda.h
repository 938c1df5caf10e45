// Stand-ins for what the toolkit has dropped. NVRTC, g++ and nvcc each read this before a source that needs
// a part of it.

#if defined(WARPBOX_OLD_FIELDS) && !defined(__CUDACC_RTC__) && CUDART_VERSION >= 13000
extern "C" int warpbox_attribute(int attribute);
struct warpbox_properties : cudaDeviceProp {
    int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled, maxTexture1DLinear, singleToDoublePrecisionPerfRatio;
    int cooperativeMultiDeviceLaunch;
};
inline cudaError_t cudaGetDeviceProperties(warpbox_properties *all, int device)
{
    cudaError_t status = cudaGetDeviceProperties(static_cast<cudaDeviceProp *>(all), device);
    if (status != cudaSuccess)
        return status;
    all->cooperativeMultiDeviceLaunch = 0; // a program sees one device
    all->clockRate = warpbox_attribute(cudaDevAttrClockRate);
    all->memoryClockRate = warpbox_attribute(cudaDevAttrMemoryClockRate);
    all->computeMode = warpbox_attribute(cudaDevAttrComputeMode);
    all->deviceOverlap = warpbox_attribute(cudaDevAttrGpuOverlap);
    all->kernelExecTimeoutEnabled = warpbox_attribute(cudaDevAttrKernelExecTimeout);
    all->maxTexture1DLinear = warpbox_attribute(cudaDevAttrMaxTexture1DLinearWidth);
    all->singleToDoublePrecisionPerfRatio = warpbox_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    return cudaSuccess;
}
#define cudaDeviceProp warpbox_properties
#endif

#if defined(WARPBOX_OLD_FORMS) && !defined(__CUDACC_RTC__) && CUDART_VERSION >= 13000
inline cudaMemLocation warpbox_location(int device)
{
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
template <class...> cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, int device, cudaStream_t stream = 0)
{ return cudaMemPrefetchAsync(address, bytes, warpbox_location(device), 0, stream); }
template <class...> cudaError_t cudaMemAdvise(const void *address, size_t bytes, cudaMemoryAdvise advice, int device)
{ return cudaMemAdvise(address, bytes, advice, warpbox_location(device)); }
#endif

#ifdef WARPBOX_OLD_TEXTURES
#ifdef __CUDACC_RTC__
#include <texture_types.h>
#endif

// A device variable. The host's copy of it holds the settings, and binding sends the device its object.
template <class T, int Dimensions = 1, int Mode = cudaReadModeElementType> struct warpbox_texture {
    cudaTextureObject_t object = 0;
    int normalized = 0, sRGB = 0;
    cudaTextureFilterMode filterMode = cudaFilterModePoint;
    cudaTextureAddressMode addressMode[3] = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp};
    cudaChannelFormatDesc channelDesc = {};
};
#define WARPBOX_TEXTURE template <class T, int D_, int M_>
#define WARPBOX_REFERENCE const warpbox_texture<T, D_, M_> &reference

#ifdef __CUDACC__
template <class T, int Mode> struct warpbox_texel { typedef T type; };
template <class T> struct warpbox_texel<T, cudaReadModeNormalizedFloat> { typedef float type; };
#define WARPBOX_AS_FLOATS(n) \
    template <> struct warpbox_texel<char##n, cudaReadModeNormalizedFloat> { typedef float##n type; }; \
    template <> struct warpbox_texel<uchar##n, cudaReadModeNormalizedFloat> { typedef float##n type; }; \
    template <> struct warpbox_texel<short##n, cudaReadModeNormalizedFloat> { typedef float##n type; }; \
    template <> struct warpbox_texel<ushort##n, cudaReadModeNormalizedFloat> { typedef float##n type; };
WARPBOX_AS_FLOATS(1) WARPBOX_AS_FLOATS(2) WARPBOX_AS_FLOATS(4)
#define WARPBOX_TEXEL typename warpbox_texel<T, M_>::type
WARPBOX_TEXTURE __device__ WARPBOX_TEXEL tex1Dfetch(WARPBOX_REFERENCE, int x) { return tex1Dfetch<WARPBOX_TEXEL>(reference.object, x); }
WARPBOX_TEXTURE __device__ WARPBOX_TEXEL tex1D(WARPBOX_REFERENCE, float x) { return tex1D<WARPBOX_TEXEL>(reference.object, x); }
WARPBOX_TEXTURE __device__ WARPBOX_TEXEL tex2D(WARPBOX_REFERENCE, float x, float y) { return tex2D<WARPBOX_TEXEL>(reference.object, x, y); }
#endif

#ifndef __CUDACC_RTC__
extern "C" size_t warpbox_bytes_from(const void *address);

WARPBOX_TEXTURE cudaError_t warpbox_bind(WARPBOX_REFERENCE, const cudaResourceDesc &resource)
{
    cudaTextureDesc sampling = {};
    bool is_linear = resource.resType == cudaResourceTypeLinear;
    for (int i = 0; i < 3; i++)
        sampling.addressMode[i] = reference.addressMode[i];
    sampling.filterMode = is_linear ? cudaFilterModePoint : reference.filterMode;
    sampling.normalizedCoords = !is_linear && reference.normalized;
    sampling.readMode = (cudaTextureReadMode)M_;
    sampling.sRGB = reference.sRGB;
    cudaTextureObject_t object, before = reference.object;
    cudaError_t status = cudaCreateTextureObject(&object, &resource, &sampling, 0);
    // Kernels in any stream may still be reading through the one before.
    if (status != cudaSuccess || (before && (status = cudaDeviceSynchronize()) != cudaSuccess))
        return status;
    const_cast<cudaTextureObject_t &>(reference.object) = object;
    status = cudaMemcpyToSymbol((const void *)&reference, &object, sizeof object, 0, cudaMemcpyHostToDevice);
    return status == cudaSuccess && before ? cudaDestroyTextureObject(before) : status;
}

WARPBOX_TEXTURE cudaError_t cudaBindTexture(size_t *offset, WARPBOX_REFERENCE, const void *address, const cudaChannelFormatDesc &format, size_t bytes = UINT_MAX)
{
    size_t slack = (size_t)address % 512, room = warpbox_bytes_from(address);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {(char *)address - (offset ? slack : 0), format, (bytes < room ? bytes : room) + slack};
    if (offset)
        *offset = slack;
    return warpbox_bind(reference, resource);
}
WARPBOX_TEXTURE cudaError_t cudaBindTexture2D(size_t *offset, WARPBOX_REFERENCE, const void *address, const cudaChannelFormatDesc &format, size_t width, size_t height, size_t pitch)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {(void *)address, format, width, height, pitch};
    if (offset)
        *offset = 0;
    return warpbox_bind(reference, resource);
}
WARPBOX_TEXTURE cudaError_t cudaBindTextureToArray(WARPBOX_REFERENCE, cudaArray_const_t array, const cudaChannelFormatDesc & = {})
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = (cudaArray_t)array;
    return warpbox_bind(reference, resource);
}
WARPBOX_TEXTURE cudaError_t cudaBindTexture(size_t *offset, WARPBOX_REFERENCE, const void *address, size_t bytes = UINT_MAX)
{ return cudaBindTexture(offset, reference, address, cudaCreateChannelDesc<T>(), bytes); }
WARPBOX_TEXTURE cudaError_t cudaBindTexture2D(size_t *offset, WARPBOX_REFERENCE, const void *address, size_t width, size_t height, size_t pitch)
{ return cudaBindTexture2D(offset, reference, address, cudaCreateChannelDesc<T>(), width, height, pitch); }

// The C forms.
WARPBOX_TEXTURE cudaError_t cudaBindTexture(size_t *offset, const warpbox_texture<T, D_, M_> *reference, const void *address, const cudaChannelFormatDesc *format, size_t bytes = UINT_MAX)
{ return cudaBindTexture(offset, *reference, address, format->x ? *format : cudaCreateChannelDesc<T>(), bytes); }
WARPBOX_TEXTURE cudaError_t cudaBindTexture2D(size_t *offset, const warpbox_texture<T, D_, M_> *reference, const void *address, const cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch)
{ return cudaBindTexture2D(offset, *reference, address, format->x ? *format : cudaCreateChannelDesc<T>(), width, height, pitch); }
WARPBOX_TEXTURE cudaError_t cudaBindTextureToArray(const warpbox_texture<T, D_, M_> *reference, cudaArray_const_t array, const cudaChannelFormatDesc *)
{ return cudaBindTextureToArray(*reference, array); }

// Programs unbind while their kernels still run, so the object lasts until the next binding.
WARPBOX_TEXTURE cudaError_t cudaUnbindTexture(const warpbox_texture<T, D_, M_> &) { return cudaSuccess; }
WARPBOX_TEXTURE cudaError_t cudaUnbindTexture(const warpbox_texture<T, D_, M_> *) { return cudaSuccess; }
#endif
#endif
