#include "runtime/ops/status.h"

// clang-format off
#define FAULTS(X) \
    X(cudaErrorIllegalAddress) X(cudaErrorLaunchTimeout) X(cudaErrorAssert) X(cudaErrorHardwareStackError) \
    X(cudaErrorIllegalInstruction) X(cudaErrorMisalignedAddress) X(cudaErrorInvalidAddressSpace) \
    X(cudaErrorInvalidPc) X(cudaErrorLaunchFailure) X(cudaErrorECCUncorrectable)
#define REFUSALS(X) \
    X(cudaSuccess) X(cudaErrorInvalidValue) X(cudaErrorMemoryAllocation) X(cudaErrorInitializationError) \
    X(cudaErrorInvalidConfiguration) X(cudaErrorInvalidKernelImage) X(cudaErrorNoKernelImageForDevice) \
    X(cudaErrorInvalidPtx) X(cudaErrorUnsupportedPtxVersion) X(cudaErrorInvalidResourceHandle) \
    X(cudaErrorSymbolNotFound) X(cudaErrorNotReady) X(cudaErrorLaunchOutOfResources) \
    X(cudaErrorCooperativeLaunchTooLarge) X(cudaErrorNotPermitted) X(cudaErrorNotSupported) \
    X(cudaErrorInvalidClusterSize)
// clang-format on

const char *status_name(cudaError_t status)
{
    switch (status) {
#define X(name) \
    case name: return #name;
        FAULTS(X)
        REFUSALS(X)
#undef X
    default: return "cudaErrorUnknown";
    }
}

bool status_is_fault(cudaError_t status)
{
    switch (status) {
#define X(name) case name:
        FAULTS(X)
#undef X
        return true;
    default: return false;
    }
}
