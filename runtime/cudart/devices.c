// A program sees one device: the one that warpbox runs on.
#include "runtime/compile/toolkit.h"
#include "runtime/cudart/state.h"

enum { NAME_BYTES = 256 };

// Preferences, which the driver too is free to ignore.
static unsigned device_flags;
static enum cudaFuncCache cache_config;

cudaError_t device_check_number(int device)
{
    return device == 0
               ? cudaSuccess
               : REFUSE(
                     cudaErrorInvalidDevice, "api",
                     "There is no device %d (cudaErrorInvalidDevice): a program here sees one, numbered 0.",
                     device);
}

cudaError_t device_attribute(int *value, int attribute, int device)
{
    cudaError_t status = value ? device_check_number(device) : cudaErrorInvalidValue;
    return status ? status : program.device->attribute(program.device, attribute, value);
}

cudaError_t device_reset(void)
{
    // A process that has faulted gets no second context.
    if (ops_fault(program.ops) || ops_sync(program.ops, program.line, NULL) != cudaSuccess) {
        program.sticky = cudaErrorDevicesUnavailable;
        return cudaSuccess;
    }
    ops_check_guards(program.ops);
    allocations_keep_all(true);
    streams_reset();
    kernels_reset();
    return cudaSuccess;
}

cudaError_t device_identity(int device, char *name, size_t name_bytes, size_t *memory)
{
    const Architecture *architecture = program.device->architecture;
    cudaError_t status = device_check_number(device);
    if (status == cudaSuccess && name)
        g_snprintf(name, name_bytes, program.device->checks_accesses ? "CPU device, as %s" : "%s",
                   architecture->model);
    if (status == cudaSuccess && memory)
        *memory = architecture->memory;
    return status;
}

cudaError_t warpbox_device_identity(int device, char *name, size_t *memory)
{
    CALL_AS(RUNTIME_QUERY, "cudaGetDeviceProperties",
            name ? device_identity(device, name, NAME_BYTES, memory) : cudaErrorInvalidValue, "i", device);
}

int warpbox_attribute(int attribute)
{
    int value = 0;
    program.device->attribute(program.device, attribute, &value);
    return value;
}

int toolkit_version_number(void)
{
    int version = toolkit_find(NULL)->version;
    return version / 100 * 1000 + version % 100 * 10;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    QUERY(GIVE(count, 1), "");
}

cudaError_t cudaGetDevice(int *device)
{
    QUERY(GIVE(device, 0), "");
}

cudaError_t cudaSetDevice(int device)
{
    CALL(device_check_number(device), "i", device);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *)
{
    QUERY(GIVE(device, 0), "");
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    QUERY(flags > cudaDeviceMask ? cudaErrorInvalidValue : (device_flags = flags, cudaSuccess), "i", flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    QUERY(GIVE(flags, device_flags | cudaDeviceMapHost), "");
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    QUERY(device_attribute(value, attr, device), "ii", attr, device);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    QUERY(device_check_number(device ? device : peerDevice) ? cudaErrorInvalidDevice : GIVE(canAccessPeer, 0),
          "ii", device, peerDevice);
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    QUERY(GIVE(runtimeVersion, toolkit_version_number()), "");
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    QUERY(GIVE(driverVersion,
               program.device->driver_version ? program.device->driver_version : toolkit_version_number()),
          "");
}

cudaError_t cudaDeviceSynchronize(void)
{
    CALL(ops_sync(program.ops, program.line, NULL), "");
}

cudaError_t cudaDeviceReset(void)
{
    QUERY(device_reset(), "");
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    CALL(program.device->limit(program.device, limit, &value, true), "iz", limit, value);
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    CALL(pValue ? program.device->limit(program.device, limit, pValue, false) : cudaErrorInvalidValue, "i",
         limit);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    CALL((unsigned)cacheConfig > cudaFuncCachePreferEqual ? cudaErrorInvalidValue
                                                          : (cache_config = cacheConfig, cudaSuccess),
         "i", cacheConfig);
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    CALL(GIVE(pCacheConfig, cache_config), "");
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    CALL(cudaSuccess, "");
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    CALL(device_check_number(device), "iii", device, deviceFlags, flags);
}

// Banks have been four bytes wide, whatever is asked, since sm_50.
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    CALL(cudaSuccess, "i", config);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *pConfig)
{
    CALL(GIVE(pConfig, cudaSharedMemBankSizeFourByte), "");
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config)
{
    CALL(cudaSuccess, "ki", func, config);
}

static cudaError_t bus_id(char *text, int length, int device)
{
    cudaError_t status = text && length > 0 ? device_check_number(device) : cudaErrorInvalidValue;
    if (status == cudaSuccess)
        g_snprintf(text, length, "%04X:%02X:%02X.0", warpbox_attribute(cudaDevAttrPciDomainId),
                   warpbox_attribute(cudaDevAttrPciBusId), warpbox_attribute(cudaDevAttrPciDeviceId));
    return status;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    QUERY(bus_id(pciBusId, len, device), "i", device);
}

// No device is its own peer.
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    CALL((device_check_number(peerDevice), cudaErrorInvalidDevice), "ii", peerDevice, flags);
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice)
{
    CALL(device_check_number(peerDevice) ? cudaErrorInvalidDevice : cudaErrorPeerAccessNotEnabled, "i",
         peerDevice);
}

// With no profiler attached, these do nothing under nvcc either.
cudaError_t cudaProfilerStart(void)
{
    CALL(cudaSuccess, "");
}

cudaError_t cudaProfilerStop(void)
{
    CALL(cudaSuccess, "");
}
