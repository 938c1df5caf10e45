// The formats of texture elements that both devices take.
#pragma once

#include <driver_types.h>

// 1, 2 or 4 channels of one size; 0 for any other format.
static inline unsigned channel_count(const struct cudaChannelFormatDesc *format)
{
    bool integer = format->f == cudaChannelFormatKindSigned || format->f == cudaChannelFormatKindUnsigned;
    bool sized = format->x == 32 || format->x == 16 || (format->x == 8 && integer);
    if (!sized || (!integer && format->f != cudaChannelFormatKindFloat) || format->z != format->w)
        return 0;
    if (format->y != format->x)
        return !format->y && !format->z;
    return format->z == format->x ? 4 : format->z ? 0 : 2;
}
