#include "runtime/cpu/texture.h"

#include "runtime/ops/channels.h"

enum { MAX_WIDTH = 131072, MAX_HEIGHT = 65536, ADDRESS_ALIGN = 512, PITCH_ALIGN = 32 };

static cudaError_t describe_elements(const struct cudaChannelFormatDesc *format, Image *image)
{
    *image = (Image){.kind = format->f, .channels = channel_count(format), .channel_bytes = format->x / 8};
    return image->channels ? cudaSuccess : cudaErrorInvalidChannelDescriptor;
}

cudaError_t image_for_array(const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                            Image *image)
{
    cudaError_t status = describe_elements(format, image);
    image->width = width;
    image->height = MAX(height, 1);
    image->pitch = width * image->channels * image->channel_bytes;
    return status || (width && width <= MAX_WIDTH && height <= MAX_HEIGHT) ? status : cudaErrorInvalidValue;
}

static cudaError_t describe_image(const struct cudaResourceDesc *resource, Image *image)
{
    cudaError_t status;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        if (!resource->res.array.array)
            return cudaErrorInvalidResourceHandle;
        *image = *(const Image *)resource->res.array.array;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        status = describe_elements(&resource->res.linear.desc, image);
        image->address = (Address)resource->res.linear.devPtr;
        image->width = status ? 0 : resource->res.linear.sizeInBytes / image->channels / image->channel_bytes;
        image->height = 1;
        break;
    case cudaResourceTypePitch2D:
        status = image_for_array(&resource->res.pitch2D.desc, resource->res.pitch2D.width,
                                 resource->res.pitch2D.height, image);
        if (resource->res.pitch2D.pitchInBytes < image->pitch)
            return cudaErrorInvalidValue;
        image->address = (Address)resource->res.pitch2D.devPtr;
        image->pitch = resource->res.pitch2D.pitchInBytes;
        break;
    default: return cudaErrorNotSupported;
    }
    bool aligned = image->address && image->address % ADDRESS_ALIGN == 0 && image->pitch % PITCH_ALIGN == 0;
    return status || aligned ? status : cudaErrorInvalidValue;
}

cudaError_t texture_describe(const struct cudaResourceDesc *resource, const struct cudaTextureDesc *sampling,
                             Texture *texture)
{
    *texture = (Texture){.is_linear = resource->resType == cudaResourceTypeLinear, .sampling = *sampling};
    cudaError_t status = describe_image(resource, &texture->image);
    if (status != cudaSuccess)
        return status;
    bool integer = texture->image.kind != cudaChannelFormatKindFloat;
    bool normalises = sampling->readMode == cudaReadModeNormalizedFloat;
    if (normalises && integer && texture->image.channel_bytes == 4)
        return cudaErrorInvalidNormSetting;
    if (sampling->filterMode == cudaFilterModeLinear && integer && !normalises && !texture->is_linear)
        return cudaErrorInvalidFilterSetting;
    return sampling->sRGB ? cudaErrorNotSupported : cudaSuccess;
}
