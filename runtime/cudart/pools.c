// The default memory pool. Freed memory goes straight back to the device, so its settings change nothing.
#include "runtime/cudart/state.h"

static uint64_t settings[cudaMemPoolAttrReleaseThreshold + 1] = {
    [cudaMemPoolReuseFollowEventDependencies] = 1,
    [cudaMemPoolReuseAllowOpportunistic] = 1,
    [cudaMemPoolReuseAllowInternalDependencies] = 1};

#define DEFAULT_POOL ((cudaMemPool_t)settings)

static cudaError_t pool_of(cudaMemPool_t *pool, int device)
{
    return device_check_number(device) ? cudaErrorInvalidDevice : GIVE(pool, DEFAULT_POOL);
}

static cudaError_t pool_setting(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value, bool set)
{
    if (pool != DEFAULT_POOL || !value || attribute < cudaMemPoolReuseFollowEventDependencies)
        return cudaErrorInvalidValue;
    if (attribute > cudaMemPoolAttrReleaseThreshold)
        return REFUSE(cudaErrorNotSupported, "unsupported",
                      "warpbox keeps no memory in its pool, so it has no figures for it.");
    memcpy(set ? &settings[attribute] : value, set ? value : &settings[attribute],
           attribute == cudaMemPoolAttrReleaseThreshold ? sizeof(uint64_t) : sizeof(int));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    CALL(pool_of(memPool, device), "i", device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    CALL(pool_of(memPool, device), "i", device);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    CALL(pool_setting(memPool, attr, value, true), "i", attr);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    CALL(pool_setting(memPool, attr, value, false), "i", attr);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    CALL(memPool == DEFAULT_POOL ? cudaSuccess : cudaErrorInvalidValue, "z", minBytesToKeep);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
{
    CALL(memPool == DEFAULT_POOL ? memory_allocate_for_program(ptr, size, MEMORY_DEVICE)
                                 : cudaErrorInvalidValue,
         "Pzs", ptr, size, stream);
}
