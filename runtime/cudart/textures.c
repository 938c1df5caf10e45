// Arrays and texture objects.
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"

typedef struct {
    struct cudaChannelFormatDesc format;
    size_t width, height;
    char name[];
} Array;

static cudaError_t array_create(cudaArray_t *handle, const struct cudaChannelFormatDesc *format, size_t width,
                                size_t height)
{
    cudaError_t status = handle && format
                             ? program.device->create_array(program.device, format, width, height, handle)
                             : cudaErrorInvalidValue;
    if (status != cudaSuccess)
        return status;
    g_autofree char *name = sites_new_name(program.line, "array");
    Array *array = g_malloc(sizeof *array + strlen(name) + 1);
    *array = (Array){*format, width, height};
    g_stpcpy(array->name, name);
    g_hash_table_insert(program.arrays, *handle, array);
    return cudaSuccess;
}

static cudaError_t array_destroy(cudaArray_t handle)
{
    if (!handle || !g_hash_table_contains(program.arrays, handle))
        return handle ? cudaErrorInvalidValue : cudaSuccess;
    cudaError_t status = ops_sync(program.ops, program.line, NULL);
    g_hash_table_remove(program.arrays, handle);
    program.device->destroy_array(program.device, handle);
    return status;
}

static const char *array_name(cudaArray_const_t handle)
{
    const Array *array = g_hash_table_lookup(program.arrays, handle);
    return array ? array->name : "array";
}

static cudaError_t array_copy(ArrayCopy copy, const cudaStream_t *handle)
{
    if (!g_hash_table_contains(program.arrays, copy.array))
        return REFUSE(cudaErrorInvalidValue, "bad-copy",
                      "This copy is given an array that was never made, or has been freed. Make it with "
                      "cudaMallocArray first.");
    if (copy.height > 1 && copy.width_bytes > copy.pitch)
        return cudaErrorInvalidPitchValue;
    Stream *stream;
    cudaError_t status = stream_find(handle, &stream);
    return status ? status : ops_copy_array(program.ops, program.line, copy, array_name(copy.array), stream);
}

// The old calls take a count of bytes, which runs on from row to row.
static cudaError_t array_copy_bytes(cudaArray_t handle, bool to_array, size_t x, size_t y, const void *memory,
                                    size_t bytes)
{
    const Array *array = g_hash_table_lookup(program.arrays, handle);
    size_t row =
        array ? array->width * (array->format.x + array->format.y + array->format.z + array->format.w) / 8
              : bytes;
    cudaError_t status = x < row ? cudaSuccess : cudaErrorInvalidValue;
    for (size_t done = 0; done < bytes && status == cudaSuccess; x = 0) {
        size_t width = MIN(row - x, bytes - done), height = width == row ? (bytes - done) / row : 1;
        status = array_copy(
            (ArrayCopy){handle, to_array, x, y, (Address)memory + done, width, width, .height = height},
            NULL);
        done += width * height;
        y += height;
    }
    return status;
}

static cudaError_t texture_create(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling)
{
    if (!texture || !resource || !sampling)
        return cudaErrorInvalidValue;
    bool on_array = resource->resType == cudaResourceTypeArray;
    if (on_array
            ? !g_hash_table_contains(program.arrays, resource->res.array.array)
            : pointer_kind(ops_pointer(program.ops, (Address)resource->res.linear.devPtr)) == MEMORY_PAGEABLE)
        return REFUSE(cudaErrorInvalidValue, "texture",
                      "This texture's resource is not %s. Clear the cudaResourceDesc, then set resType and "
                      "the fields that go with it.",
                      on_array ? "an array from cudaMallocArray" : "device memory");
    return program.device->create_texture(program.device, resource, sampling, texture);
}

static cudaError_t array_format(struct cudaChannelFormatDesc *format, cudaArray_const_t handle)
{
    const Array *array = g_hash_table_lookup(program.arrays, handle);
    return array ? GIVE(format, array->format) : cudaErrorInvalidValue;
}

// For a texture reference that is bound with no size.
size_t warpbox_bytes_from(const void *address)
{
    g_rec_mutex_lock(&program.lock);
    Pointer pointer = ops_pointer(program.ops, (Address)address);
    size_t bytes = pointer.allocation
                       ? pointer.allocation->bytes - MIN((size_t)pointer.offset, pointer.allocation->bytes)
                       : 0;
    g_rec_mutex_unlock(&program.lock);
    return bytes;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc, cudaArray_const_t array)
{
    CALL(array_format(desc, array), "t", array_name(array));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags)
{
    CALL(array_create(array, desc, width, height), "zzi", width, height, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    g_autofree char *name = NULL;
    CALL((name = g_strdup(array_name(array)), array_destroy(array)), "t", name);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                size_t spitch, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ArrayCopy copy = {dst, true, wOffset, hOffset, (Address)src, spitch, width, .height = height};
    CALL(array_copy(copy, NULL), "tpzzzc", array_name(dst), src, spitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                     size_t spitch, size_t width, size_t height, enum cudaMemcpyKind kind,
                                     cudaStream_t stream)
{
    ArrayCopy copy = {dst, true, wOffset, hOffset, (Address)src, spitch, width, .height = height};
    CALL(array_copy(copy, &stream), "tpzzzcs", array_name(dst), src, spitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ArrayCopy copy = {(cudaArray_t)src, false,  wOffset, hOffset,
                      (Address)dst,     dpitch, width,   .height = height};
    CALL(array_copy(copy, NULL), "pztzzc", dst, dpitch, array_name(src), width, height, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t count,
                              enum cudaMemcpyKind kind)
{
    CALL(array_copy_bytes(dst, true, wOffset, hOffset, src, count), "tpzc", array_name(dst), src, count,
         kind);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, enum cudaMemcpyKind kind)
{
    CALL(array_copy_bytes((cudaArray_t)src, false, wOffset, hOffset, dst, count), "ptzc", dst,
         array_name(src), count, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject, const struct cudaResourceDesc *pResDesc,
                                    const struct cudaTextureDesc *pTexDesc,
                                    const struct cudaResourceViewDesc *pResViewDesc)
{
    CALL(pResViewDesc ? REFUSE(cudaErrorNotSupported, "unsupported", "warpbox has no resource views.")
                      : texture_create(pTexObject, pResDesc, pTexDesc),
         "");
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject)
{
    CALL((program.device->destroy_texture(program.device, texObject), cudaSuccess), "z", (size_t)texObject);
}
