// The checks and timers that posts take from the SDK's cutil.
#pragma once
#include "helper_cuda.h"

enum CUTBoolean { CUTFalse, CUTTrue };

#define CUDA_SAFE_CALL_NO_SYNC(call) checkCudaErrors(call)
#define CUDA_SAFE_CALL(call) checkCudaErrors(call);
#define CUFFT_SAFE_CALL(call) checkCudaErrors(call);
#define CUT_SAFE_CALL(call) warpbox_check(!(call), #call, __FILE__, __LINE__);
#define CUT_SAFE_MALLOC(call) CUT_SAFE_CALL(call)
#define CUT_CHECK_ERROR(message) { getLastCudaError(message); warpbox_check(cudaDeviceSynchronize(), message, __FILE__, __LINE__); }
#define CUT_DEVICE_INIT(...) gpuDeviceInit(0);
#define CUT_EXIT(argc, argv) exit(EXIT_SUCCESS);
#define cutilSafeCall(call) checkCudaErrors(call)
#define cutilSafeCallNoSync(call) checkCudaErrors(call)
#define cufftSafeCall(call) checkCudaErrors(call)
#define cutilSafeThreadSync() checkCudaErrors(cudaDeviceSynchronize())
#define cutilCheckError(call) warpbox_check(!(call), #call, __FILE__, __LINE__)
#define cutilCheckMsg(message) getLastCudaError(message)
#define cutilDeviceSynchronize cudaDeviceSynchronize
#define cutilDeviceReset cudaDeviceReset
#define cutilDeviceInit(argc, argv) gpuDeviceInit(0)
#define cutilExit(argc, argv) exit(EXIT_SUCCESS)
#define cutGetMaxGflopsDeviceId gpuGetMaxGflopsDeviceId
#define cutCheckCmdLineFlag (CUTBoolean) checkCmdLineFlag

// A timer's handle is its place in this list, from 1. A handle that was never made has a timer of its own.
inline std::vector<StopWatchInterface> &warpbox_timers() { static std::vector<StopWatchInterface> all(1); return all; }
inline StopWatchInterface &warpbox_timer(unsigned handle) { return warpbox_timers()[handle < warpbox_timers().size() ? handle : 0]; }
inline CUTBoolean cutCreateTimer(unsigned *handle) { *handle = warpbox_timers().size(); warpbox_timers().resize(*handle + 1); return CUTTrue; }
inline CUTBoolean cutDeleteTimer(unsigned) { return CUTTrue; }
inline CUTBoolean cutStartTimer(unsigned handle) { warpbox_timer(handle).start(); return CUTTrue; }
inline CUTBoolean cutStopTimer(unsigned handle) { warpbox_timer(handle).stop(); return CUTTrue; }
inline CUTBoolean cutResetTimer(unsigned handle) { warpbox_timer(handle).reset(); return CUTTrue; }
inline float cutGetTimerValue(unsigned handle) { return warpbox_timer(handle).getTime(); }
inline float cutGetAverageTimerValue(unsigned handle) { return warpbox_timer(handle).getAverageTime(); }

inline CUTBoolean cutComparefe(const float *want, const float *got, unsigned count, float tolerance)
{
    for (unsigned i = 0; i < count; i++)
        if (!(fabsf(want[i] - got[i]) <= tolerance))
            return CUTFalse;
    return CUTTrue;
}
inline CUTBoolean cutComparef(const float *want, const float *got, unsigned count) { return cutComparefe(want, got, count, 0); }
