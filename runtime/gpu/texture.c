#include "runtime/gpu/texture.h"

#include "runtime/gpu/driver.h"
#include "runtime/ops/channels.h"

static bool driver_format(const struct cudaChannelFormatDesc *channels, CUarray_format *format,
                          unsigned *count)
{
    static const CUarray_format formats[][3] = {
        [cudaChannelFormatKindSigned] = {CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16,
                                         CU_AD_FORMAT_SIGNED_INT32},
        [cudaChannelFormatKindUnsigned] = {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                                           CU_AD_FORMAT_UNSIGNED_INT32},
        [cudaChannelFormatKindFloat] = {[1] = CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT},
    };
    *count = channel_count(channels);
    if (*count)
        *format = formats[channels->f][channels->x / 16];
    return *count;
}

static cudaError_t create_array(Device *, const struct cudaChannelFormatDesc *format, size_t width,
                                size_t height, cudaArray_t *array)
{
    CUDA_ARRAY_DESCRIPTOR description = {.Width = width, .Height = height};
    if (!driver_format(format, &description.Format, &description.NumChannels))
        return cudaErrorInvalidChannelDescriptor;
    return runtime_status(driver.cuArrayCreate((CUarray *)array, &description));
}

static void destroy_array(Device *, cudaArray_t array)
{
    driver.cuArrayDestroy((CUarray)array);
}

static cudaError_t copy_array(Device *, const ArrayCopy *copy)
{
    CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .srcDevice = copy->memory,
                        .srcPitch = copy->pitch,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = (CUarray)copy->array,
                        .dstXInBytes = copy->x_bytes,
                        .dstY = copy->y};
    CUDA_MEMCPY2D out = {.dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                         .dstDevice = copy->memory,
                         .dstPitch = copy->pitch,
                         .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                         .srcArray = (CUarray)copy->array,
                         .srcXInBytes = copy->x_bytes,
                         .srcY = copy->y};
    CUDA_MEMCPY2D *rows = copy->to_array ? &in : &out;
    rows->WidthInBytes = copy->width_bytes;
    rows->Height = copy->height;
    return runtime_status(copy->async ? driver.cuMemcpy2DAsync(rows, (CUstream)copy->stream)
                                      : driver.cuMemcpy2D(rows));
}

static bool driver_resource(const struct cudaResourceDesc *resource, CUDA_RESOURCE_DESC *out)
{
    *out = (CUDA_RESOURCE_DESC){.resType = (CUresourcetype)resource->resType};
    switch (resource->resType) {
    case cudaResourceTypeLinear:
        out->res.linear.devPtr = (CUdeviceptr)resource->res.linear.devPtr;
        out->res.linear.sizeInBytes = resource->res.linear.sizeInBytes;
        return driver_format(&resource->res.linear.desc, &out->res.linear.format,
                             &out->res.linear.numChannels);
    case cudaResourceTypePitch2D:
        out->res.pitch2D.devPtr = (CUdeviceptr)resource->res.pitch2D.devPtr;
        out->res.pitch2D.width = resource->res.pitch2D.width;
        out->res.pitch2D.height = resource->res.pitch2D.height;
        out->res.pitch2D.pitchInBytes = resource->res.pitch2D.pitchInBytes;
        return driver_format(&resource->res.pitch2D.desc, &out->res.pitch2D.format,
                             &out->res.pitch2D.numChannels);
    default: out->res.array.hArray = (CUarray)resource->res.array.array; return true;
    }
}

static cudaError_t create_texture(Device *, const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling, cudaTextureObject_t *texture)
{
    CUDA_RESOURCE_DESC memory;
    if (!driver_resource(resource, &memory))
        return cudaErrorInvalidChannelDescriptor;
    CUDA_TEXTURE_DESC modes = {.filterMode = (CUfilter_mode)sampling->filterMode};
    modes.flags = (sampling->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                  (sampling->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                  (sampling->sRGB ? CU_TRSF_SRGB : 0);
    for (size_t axis = 0; axis < G_N_ELEMENTS(modes.addressMode); axis++)
        modes.addressMode[axis] = (CUaddress_mode)sampling->addressMode[axis];
    memcpy(modes.borderColor, sampling->borderColor, sizeof modes.borderColor);
    return runtime_status(driver.cuTexObjectCreate(texture, &memory, &modes, NULL));
}

static void destroy_texture(Device *, cudaTextureObject_t texture)
{
    driver.cuTexObjectDestroy(texture);
}

void gpu_add_textures(Device *device)
{
    device->create_array = create_array;
    device->destroy_array = destroy_array;
    device->copy_array = copy_array;
    device->create_texture = create_texture;
    device->destroy_texture = destroy_texture;
}
