#include "runtime/ops/status.h"

#include <stddef.h>

#define UNRECOGNIZED "unrecognized error code"
#define STATUS(runtime, driver, text) {cudaError##runtime, "cudaError" #runtime, "CUDA_ERROR_" #driver, text}

typedef struct {
    cudaError_t status;
    const char *name, *driver_name, *text;
} Status;

static const Status statuses[] = {
    {cudaSuccess, "cudaSuccess", "CUDA_SUCCESS", "no error"},
    STATUS(InvalidValue, INVALID_VALUE, "invalid argument"),
    STATUS(MemoryAllocation, OUT_OF_MEMORY, "out of memory"),
    STATUS(InitializationError, NOT_INITIALIZED, "initialization error"),
    STATUS(CudartUnloading, DEINITIALIZED, "driver shutting down"),
    STATUS(InvalidConfiguration, UNKNOWN, "invalid configuration argument"),
    STATUS(InvalidPitchValue, UNKNOWN, "invalid pitch argument"),
    STATUS(InvalidSymbol, UNKNOWN, "invalid device symbol"),
    STATUS(InvalidDevicePointer, UNKNOWN, "invalid device pointer"),
    STATUS(InvalidChannelDescriptor, UNKNOWN, "invalid channel descriptor"),
    STATUS(InvalidMemcpyDirection, UNKNOWN, "invalid copy direction for memcpy"),
    STATUS(InvalidFilterSetting, UNKNOWN, "linear filtering not supported for non-float type"),
    STATUS(InvalidNormSetting, UNKNOWN, "read as normalized float not supported for data type"),
    STATUS(InsufficientDriver, UNKNOWN, "CUDA driver version is insufficient for CUDA runtime version"),
    STATUS(DevicesUnavailable, DEVICE_UNAVAILABLE, "CUDA-capable device(s) is/are busy or unavailable"),
    STATUS(MissingConfiguration, UNKNOWN, "__global__ function call is not configured"),
    STATUS(InvalidDeviceFunction, UNKNOWN, "invalid device function"),
    STATUS(NoDevice, NO_DEVICE, "no CUDA-capable device is detected"),
    STATUS(InvalidDevice, INVALID_DEVICE, "invalid device ordinal"),
    STATUS(InvalidKernelImage, INVALID_IMAGE, "device kernel image is invalid"),
    STATUS(DeviceUninitialized, INVALID_CONTEXT, "invalid device context"),
    STATUS(NoKernelImageForDevice, NO_BINARY_FOR_GPU,
           "no kernel image is available for execution on the device"),
    STATUS(ECCUncorrectable, ECC_UNCORRECTABLE, "uncorrectable ECC error encountered"),
    STATUS(UnsupportedLimit, UNSUPPORTED_LIMIT, "limit is not supported on this architecture"),
    STATUS(PeerAccessUnsupported, PEER_ACCESS_UNSUPPORTED,
           "peer access is not supported between these two devices"),
    STATUS(InvalidPtx, INVALID_PTX, "a PTX JIT compilation failed"),
    STATUS(UnsupportedPtxVersion, UNSUPPORTED_PTX_VERSION,
           "the provided PTX was compiled with an unsupported toolchain."),
    STATUS(FileNotFound, FILE_NOT_FOUND, "file not found"),
    STATUS(InvalidResourceHandle, INVALID_HANDLE, "invalid resource handle"),
    STATUS(SymbolNotFound, NOT_FOUND, "named symbol not found"),
    STATUS(NotReady, NOT_READY, "device not ready"),
    STATUS(IllegalAddress, ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    STATUS(LaunchOutOfResources, LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    STATUS(LaunchTimeout, LAUNCH_TIMEOUT, "the launch timed out and was terminated"),
    STATUS(PeerAccessAlreadyEnabled, PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled"),
    STATUS(PeerAccessNotEnabled, PEER_ACCESS_NOT_ENABLED, "peer access has not been enabled"),
    STATUS(SetOnActiveProcess, PRIMARY_CONTEXT_ACTIVE, "cannot set while device is active in this process"),
    STATUS(Assert, ASSERT, "device-side assert triggered"),
    STATUS(HostMemoryAlreadyRegistered, HOST_MEMORY_ALREADY_REGISTERED,
           "part or all of the requested memory range is already mapped"),
    STATUS(HostMemoryNotRegistered, HOST_MEMORY_NOT_REGISTERED,
           "pointer does not correspond to a registered memory region"),
    STATUS(HardwareStackError, HARDWARE_STACK_ERROR, "hardware stack error"),
    STATUS(IllegalInstruction, ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"),
    STATUS(MisalignedAddress, MISALIGNED_ADDRESS, "misaligned address"),
    STATUS(InvalidAddressSpace, INVALID_ADDRESS_SPACE,
           "operation not supported on global/shared address space"),
    STATUS(InvalidPc, INVALID_PC, "invalid program counter"),
    STATUS(LaunchFailure, LAUNCH_FAILED, "unspecified launch failure"),
    STATUS(CooperativeLaunchTooLarge, COOPERATIVE_LAUNCH_TOO_LARGE, "too many blocks in cooperative launch"),
    STATUS(NotPermitted, NOT_PERMITTED, "operation not permitted"),
    STATUS(NotSupported, NOT_SUPPORTED, "operation not supported"),
    STATUS(InvalidClusterSize, INVALID_CLUSTER_SIZE,
           "a kernel launch error has occurred due to cluster misconfiguration"),
    STATUS(Unknown, UNKNOWN, "unknown error"),
};

static Status find(cudaError_t status)
{
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i].status == status)
            return statuses[i];
    return (Status){status, UNRECOGNIZED, UNRECOGNIZED, UNRECOGNIZED};
}

const char *status_name(cudaError_t status)
{
    return find(status).name;
}

const char *status_driver_name(cudaError_t status)
{
    return find(status).driver_name;
}

const char *status_text(cudaError_t status)
{
    return find(status).text;
}

bool status_is_fault(cudaError_t status)
{
    return status == cudaErrorIllegalAddress || status == cudaErrorLaunchTimeout ||
           status == cudaErrorAssert || status == cudaErrorECCUncorrectable ||
           (status >= cudaErrorHardwareStackError && status <= cudaErrorLaunchFailure);
}
