// Texture fetches. As in the hardware, a filter's position between two elements has eight bits.
#include "runtime/cpu/execute/state.h"
#include "runtime/cpu/operations/formats.h"
#include "runtime/cpu/texture.h"

enum { CHANNELS = 4, WEIGHT_STEPS = 256, OUTSIDE = -1 };

typedef struct {
    Warp *warp;
    const Step *step;
    u32 lane;
    const Texture *texture;
} Fetch;

// The two elements that a coordinate lies between, and the weight of the second.
typedef struct {
    s64 index[2];
    f64 weight;
} Span;

static u32 channel_value(const Texture *texture, u32 bits)
{
    const Image *image = &texture->image;
    if (image->kind == cudaChannelFormatKindFloat)
        return image->channel_bytes == 2 ? bits_of_f32(f32_from_f16(bits)) : bits;
    bool is_signed = image->kind == cudaChannelFormatKindSigned;
    u32 top = 1U << (8 * image->channel_bytes - 1), value = is_signed ? (bits ^ top) - top : bits;
    if (texture->sampling.readMode == cudaReadModeElementType)
        return value;
    return bits_of_f32(fmaxf((f32)(s32)value / (f32)(is_signed ? top - 1 : 2 * top - 1), -1));
}

static void read_element(const Fetch *fetch, s64 x, s64 y, u32 values[CHANNELS])
{
    const Image *image = &fetch->texture->image;
    if (x == OUTSIDE || y == OUTSIDE) {
        memcpy(values, fetch->texture->sampling.borderColor, CHANNELS * sizeof *values);
        return;
    }
    uint8_t bytes[CHANNELS * sizeof(u32)];
    u32 size = image->channels * image->channel_bytes;
    lane_access(fetch->warp, fetch->step, fetch->lane,
                (Touch){SPACE_GLOBAL, image->address + y * image->pitch + x * size, size, false}, bytes);
    for (u32 i = 0; i < image->channels; i++) {
        u32 bits = 0;
        memcpy(&bits, bytes + i * image->channel_bytes, image->channel_bytes);
        values[i] = channel_value(fetch->texture, bits);
    }
}

// Wrapping and mirroring need normalised coordinates, and clamp without them.
static s64 index_within(s64 index, s64 size, enum cudaTextureAddressMode mode, bool normalised)
{
    if (mode == cudaAddressModeBorder)
        return index >= 0 && index < size ? index : OUTSIDE;
    if (!normalised || mode == cudaAddressModeClamp)
        return CLAMP(index, 0, size - 1);
    s64 period = mode == cudaAddressModeMirror ? 2 * size : size, phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

static Span find_span(const Fetch *fetch, int axis)
{
    const struct cudaTextureDesc *sampling = &fetch->texture->sampling;
    if (axis + 1 >= fetch->step->source_count)
        return (Span){};
    s64 size = (s64)(axis ? fetch->texture->image.height : fetch->texture->image.width);
    f64 position = f32_of(source_row(fetch->warp, fetch->step, axis + 1)->narrow[fetch->lane]);
    position =
        isnan(position) ? 0 : CLAMP(position, -0x1p40, 0x1p40) * (sampling->normalizedCoords ? (f64)size : 1);
    bool filters = sampling->filterMode == cudaFilterModeLinear;
    if (filters)
        position = floor((position - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    Span span = {.weight = filters ? position - floor(position) : 0};
    for (int i = 0; i < 2; i++)
        span.index[i] = index_within((s64)floor(position) + i, size, sampling->addressMode[axis],
                                     sampling->normalizedCoords);
    return span;
}

static void sample(const Fetch *fetch, u32 values[CHANNELS])
{
    Span x = find_span(fetch, 0), y = find_span(fetch, 1);
    if (x.weight == 0 && y.weight == 0) {
        read_element(fetch, x.index[0], y.index[0], values);
        return;
    }
    f64 sums[CHANNELS] = {};
    for (int corner = 0; corner < 4; corner++) {
        f64 weight = (corner % 2 ? x.weight : 1 - x.weight) * (corner / 2 ? y.weight : 1 - y.weight);
        if (weight == 0)
            continue;
        read_element(fetch, x.index[corner % 2], y.index[corner / 2], values);
        for (int i = 0; i < CHANNELS; i++)
            sums[i] += weight * f32_of(values[i]);
    }
    for (int i = 0; i < CHANNELS; i++)
        values[i] = bits_of_f32((f32)sums[i]);
}

static void complain(const Fetch *fetch, IncidentKind kind, const char *detail)
{
    report_incident(fetch->warp, fetch->step, fetch->lane, (Incident){.kind = kind, .detail = detail});
}

static void fetch_for_lane(const Fetch *fetch, u32 values[CHANNELS])
{
    const Texture *texture = fetch->texture;
    bool by_index = fetch->step->mode;
    u32 index = source_row(fetch->warp, fetch->step, 1)->narrow[fetch->lane];
    if (!texture)
        complain(fetch, INCIDENT_BAD_HANDLE,
                 "fetches from a texture object that was never created, or has been destroyed.");
    else if (texture->is_linear && !by_index)
        complain(fetch, INCIDENT_TEXTURE,
                 "samples a texture of linear memory, which gives 0. Use tex1Dfetch with an integer index, "
                 "or put the data in a cudaArray.");
    else if (!texture->is_linear && by_index)
        complain(fetch, INCIDENT_TEXTURE,
                 "uses tex1Dfetch on a texture that is not of linear memory. Use tex1D or tex2D.");
    else if (!by_index)
        sample(fetch, values);
    else if (index < texture->image.width)
        read_element(fetch, index, 0, values);
}

bool effect_texture(Warp *warp, const Step *step)
{
    const GPtrArray *textures = warp->worker->launch->machine->textures;
    EACH_LANE (warp->active) {
        u64 slot = source_row(warp, step, 0)->wide[lane] - 1;
        u32 values[CHANNELS] = {};
        fetch_for_lane(&(Fetch){warp, step, lane, slot < textures->len ? textures->pdata[slot] : NULL},
                       values);
        for (int i = 0; i < CHANNELS; i++)
            result_row(warp, step, i)->narrow[lane] = values[i];
    }
    return !warp->block->failed;
}
