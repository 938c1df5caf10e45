// Pitched memory in three dimensions, worked on a slice at a time.
#include "runtime/cudart/state.h"

#include <stdckdint.h>

static char *slice_at(struct cudaPitchedPtr volume, struct cudaPos place, size_t slice)
{
    return (char *)volume.ptr + ((place.z + slice) * volume.ysize + place.y) * volume.pitch + place.x;
}

static cudaError_t volume_allocate(struct cudaPitchedPtr *volume, struct cudaExtent extent)
{
    size_t rows;
    if (GIVE(volume, ((struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height})))
        return cudaErrorInvalidValue;
    if (ckd_mul(&rows, extent.height, extent.depth))
        return cudaErrorMemoryAllocation;
    return memory_allocate_pitched(&volume->ptr, &volume->pitch, extent.width, rows);
}

static cudaError_t volume_copy(const struct cudaMemcpy3DParms *copy, const cudaStream_t *stream)
{
    if (!copy)
        return cudaErrorInvalidValue;
    if (copy->srcArray || copy->dstArray)
        return REFUSE(
            cudaErrorNotSupported, "unsupported",
            "warpbox makes 3-D copies between pointers only. For an array, use cudaMemcpy2DToArray.");
    struct cudaExtent size = copy->extent;
    if (size.depth > 1 && size.height > MIN(copy->srcPtr.ysize, copy->dstPtr.ysize))
        return REFUSE(cudaErrorInvalidPitchValue, "bad-copy",
                      "This copy is refused: its extent has %zu rows a slice, and a pointer's ysize is %zu.",
                      size.height, MIN(copy->srcPtr.ysize, copy->dstPtr.ysize));
    // Whole slices follow one another like rows.
    bool is_whole = size.height == copy->srcPtr.ysize && size.height == copy->dstPtr.ysize;
    Extent rows = {(int64_t)size.width, (int64_t)(size.height * (is_whole ? size.depth : 1)),
                   (int64_t)copy->dstPtr.pitch, (int64_t)copy->srcPtr.pitch};
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < (is_whole ? 1 : size.depth) && status == cudaSuccess; z++)
        status = copy_checked(slice_at(copy->dstPtr, copy->dstPos, z),
                              slice_at(copy->srcPtr, copy->srcPos, z), rows, copy->kind, stream);
    return status;
}

static cudaError_t volume_memset(struct cudaPitchedPtr volume, int value, struct cudaExtent size,
                                 const cudaStream_t *stream)
{
    bool is_whole = size.height == volume.ysize;
    Extent rows = {(int64_t)size.width, (int64_t)(size.height * (is_whole ? size.depth : 1)),
                   (int64_t)volume.pitch, 0};
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < (is_whole ? 1 : size.depth) && status == cudaSuccess; z++)
        status = memset_checked(slice_at(volume, (struct cudaPos){}, z), value, 1, rows, stream);
    return status;
}

static cudaError_t copy_call(const char *name, const struct cudaMemcpy3DParms *copy,
                             const cudaStream_t *stream)
{
    struct cudaMemcpy3DParms shown = copy ? *copy : (struct cudaMemcpy3DParms){};
    CALL_AS(RUNTIME_CALL, name, volume_copy(copy, stream), stream ? "ppzzzcs" : "ppzzzc", shown.dstPtr.ptr,
            shown.srcPtr.ptr, shown.extent.width, shown.extent.height, shown.extent.depth, shown.kind,
            stream ? *stream : NULL);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent)
{
    CALL(volume_allocate(pitchedDevPtr, extent), "Pzzz", pitchedDevPtr, extent.width, extent.height,
         extent.depth);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    return copy_call(__func__, p, NULL);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    return copy_call(__func__, p, &stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent)
{
    CALL(volume_memset(pitchedDevPtr, value, extent, NULL), "pizzz", pitchedDevPtr.ptr, value, extent.width,
         extent.height, extent.depth);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    CALL(volume_memset(pitchedDevPtr, value, extent, &stream), "pizzzs", pitchedDevPtr.ptr, value,
         extent.width, extent.height, extent.depth, stream);
}
