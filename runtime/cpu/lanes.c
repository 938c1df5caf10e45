#include "runtime/cpu/lanes.h"

VectorLevel vector_level(void)
{
    VectorLevel level = VECTORS_PLAIN;
#ifdef __x86_64__
    const char *most = g_getenv("WARPBOX_CPU_VECTORS");
    if (g_strcmp0(most, "plain") == 0 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return level;
    // Every processor with these two has the other parts of AVX-512 that are used.
    bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    level = avx512 && g_strcmp0(most, "avx2") != 0 ? VECTORS_AVX512 : VECTORS_AVX2;
#endif
    return level;
}
