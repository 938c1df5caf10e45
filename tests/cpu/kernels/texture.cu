// The textures are listed in suite_test.c. Their elements lie between -1 and 1, or are bytes.
#include "suite.cuh"

// A filter's weights have 8 bits.
#define FILTERED(...) NEAR(0, 0x1p-6, __VA_ARGS__)
#define ADDRESS_MODE(mode, first)                                                                       \
    PUT("point " mode, tex2D<f32>(textures[first], u, v))                                               \
    PUT_NEAR("linear " mode, 0, 0x1p-6, tex2D<f32>(textures[first + 1], u, v))

SUITE
{
    int index = int(me() % 300) - 20;
    f32 x = in_range(0, 24), y = in_range(1, 12), u = in_range(2, 2.5f), v = in_range(3, 2.5f);
    EXACT(tex1Dfetch<f32>(textures[0], index)) EXACT(tex1Dfetch<char4>(textures[1], index))
    EXACT(tex1D<f32>(textures[0], 5.0f))
    EXACT(tex1D<f32>(textures[2], x)) FILTERED(tex1D<f32>(textures[3], x))
    EXACT(tex2D<f32>(textures[4], x, y)) EXACT(tex2D<f32>(textures[4], f32(index % 20), f32(index / 20)))
    FILTERED(tex2D<f32>(textures[5], x, y)) EXACT(tex2D<f32>(textures[5], index % 16 + 0.5f, index % 7 + 0.5f))
    EXACT(tex2D<uchar4>(textures[6], x, y)) FILTERED(tex2D<float4>(textures[7], x, y).z)
    NEAR(0x1p-22, 0, tex2D<float2>(textures[8], x, y).y)
    ADDRESS_MODE("wrap", 9) ADDRESS_MODE("clamp", 11) ADDRESS_MODE("mirror", 13) ADDRESS_MODE("border", 15)
}
