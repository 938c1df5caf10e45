// The warp calls from before CUDA 9, over the active lanes.
#ifdef __CUDACC__
// Variadic, so that any overload of the source's own is preferred.
#define WARPBOX_SHUFFLE(name, Lane) \
    template <class T, class... Width> __device__ __forceinline__ auto warpbox_##name(T value, Lane lane, Width... width) \
        -> decltype(__##name##_sync(0u, value, lane)) { return __##name##_sync(__activemask(), value, lane, width...); }
WARPBOX_SHUFFLE(shfl, int)
WARPBOX_SHUFFLE(shfl_up, unsigned)
WARPBOX_SHUFFLE(shfl_down, unsigned)
WARPBOX_SHUFFLE(shfl_xor, int)
template <class...> __device__ __forceinline__ unsigned warpbox_ballot(int vote) { return __ballot_sync(__activemask(), vote); }
template <class...> __device__ __forceinline__ int warpbox_any(int vote) { return __any_sync(__activemask(), vote); }
template <class...> __device__ __forceinline__ int warpbox_all(int vote) { return __all_sync(__activemask(), vote); }
#endif
