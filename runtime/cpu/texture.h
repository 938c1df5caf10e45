// Arrays and texture objects. An array is an image in ordinary device memory, with no gaps between its rows.
#pragma once

#include "runtime/ops/device.h"

typedef struct {
    Address address;
    size_t width, height, pitch;
    enum cudaChannelFormatKind kind;
    unsigned channels, channel_bytes;
} Image;

typedef struct {
    Image image;
    bool is_linear; // plain memory, which only tex1Dfetch can read
    struct cudaTextureDesc sampling;
} Texture;

// Fills in all but the address.
cudaError_t image_for_array(const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                            Image *image);
cudaError_t texture_describe(const struct cudaResourceDesc *resource, const struct cudaTextureDesc *sampling,
                             Texture *texture);
