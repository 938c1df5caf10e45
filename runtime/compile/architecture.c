#include "runtime/compile/architecture.h"

// clang-format off
DEFINE_RECORD(Architecture, architecture,
    FIELD(Architecture, number, INT),
    FIELD(Architecture, model, TEXT),
    FIELD(Architecture, sm_count, INT),
    FIELD(Architecture, memory, INT64),
    FIELD(Architecture, max_threads_per_sm, INT),
    FIELD(Architecture, registers_per_block, INT),
    FIELD(Architecture, shared_per_sm, INT),
    FIELD(Architecture, shared_per_block_optin, INT),
    FIELD(Architecture, shared_reserved, INT))

#define KIB 1024
constexpr int64_t GIB = INT64_C(1) << 30;

static const Architecture architectures[] = {
    {50,  "GTX 750 Ti",       5,   2 * GIB,   2048, 65536, 64 * KIB,  48 * KIB,  0},
    {52,  "GTX 980",          16,  4 * GIB,   2048, 65536, 96 * KIB,  48 * KIB,  0},
    {53,  "Jetson Nano",      1,   4 * GIB,   2048, 32768, 64 * KIB,  48 * KIB,  0},
    {60,  "P100",             56,  16 * GIB,  2048, 65536, 64 * KIB,  48 * KIB,  0},
    {61,  "GTX 1080",         20,  8 * GIB,   2048, 65536, 96 * KIB,  48 * KIB,  0},
    {62,  "Jetson TX2",       2,   8 * GIB,   2048, 32768, 64 * KIB,  48 * KIB,  0},
    {70,  "V100",             80,  16 * GIB,  2048, 65536, 96 * KIB,  96 * KIB,  0},
    {72,  "Jetson Xavier",    8,   32 * GIB,  2048, 65536, 96 * KIB,  96 * KIB,  0},
    {75,  "T4",               40,  16 * GIB,  1024, 65536, 64 * KIB,  64 * KIB,  0},
    {80,  "A100",             108, 40 * GIB,  2048, 65536, 164 * KIB, 163 * KIB, KIB},
    {86,  "RTX 3090",         82,  24 * GIB,  1536, 65536, 100 * KIB, 99 * KIB,  KIB},
    {87,  "Jetson AGX Orin",  16,  64 * GIB,  1536, 65536, 164 * KIB, 163 * KIB, KIB},
    {88,  "Tegra T239",       12,  12 * GIB,  1536, 65536, 100 * KIB, 99 * KIB,  KIB},
    {89,  "RTX 4090",         128, 24 * GIB,  1536, 65536, 100 * KIB, 99 * KIB,  KIB},
    {90,  "H100",             132, 80 * GIB,  2048, 65536, 228 * KIB, 227 * KIB, KIB},
    {100, "B200",             148, 180 * GIB, 2048, 65536, 228 * KIB, 227 * KIB, KIB},
    {101, "Jetson Thor",      20,  128 * GIB, 1536, 65536, 228 * KIB, 227 * KIB, KIB},
    {103, "B300",             148, 270 * GIB, 2048, 65536, 228 * KIB, 227 * KIB, KIB},
    {110, "Jetson Thor",      20,  128 * GIB, 1536, 65536, 228 * KIB, 227 * KIB, KIB},
    {120, "RTX 5090",         170, 32 * GIB,  1536, 65536, 100 * KIB, 99 * KIB,  KIB},
    {121, "GB10",             48,  128 * GIB, 1536, 65536, 100 * KIB, 99 * KIB,  KIB},
};
// clang-format on

char *architecture_spelling(const char *name)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(?:sm_?|compute_)?(\\d{1,2})\\.?(\\d[af]?)$", 0, 0, NULL);
    return g_regex_replace(pattern, name, -1, 0, "sm_\\1\\2", 0, NULL);
}

int64_t architecture_number(const char *name)
{
    g_autofree char *spelling = architecture_spelling(name);
    if (!g_str_has_prefix(spelling, "sm_"))
        return 0;
    char *suffix;
    int64_t number = g_ascii_strtoll(spelling + strlen("sm_"), &suffix, 10);
    return !*suffix || g_str_equal(suffix, "a") || g_str_equal(suffix, "f") ? number : 0;
}

const Architecture *architecture_named(const char *name)
{
    int64_t number = architecture_number(name);
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].number == number)
            return &architectures[i];
    return NULL;
}
