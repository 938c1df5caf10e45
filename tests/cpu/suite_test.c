// Holds the CPU device to the hardware, over the suites in kernels/. With a GPU, every answer of the two is
// compared. Without one, answers/ stands in: a digest of each exact case, and a sample of each bounded one.
// With a GPU and WARPBOX_RECORD naming a folder, new files of answers are written there.
#include <math.h>

#include "runtime/cpu/lanes.h"
#include "tests/cpu/rig.h"
#include "tests/support/test.h"

// As in kernels/suite.cuh.
enum { THREADS = 2048, BLOCK = 256, MOST_CASES = 600, SAMPLE_STRIDE = 67, DIGEST_LENGTH = 12 };
typedef struct {
    char name[112];
    double relative, absolute;
    u64 answers[THREADS];
} Case;

enum { WIDTH = 16, HEIGHT = 8, PITCH = 128 };

typedef struct {
    enum cudaResourceType resource;
    struct cudaChannelFormatDesc format;
    size_t height;
    struct cudaTextureDesc sampling;
} TextureKind;

// clang-format off
#define FLOATS {32, 0, 0, 0, cudaChannelFormatKindFloat}
#define BYTES(kind) {8, 8, 8, 8, cudaChannelFormatKind##kind}
#define LINEAR .filterMode = cudaFilterModeLinear
#define AS_FLOAT .readMode = cudaReadModeNormalizedFloat
#define NORMALISED(mode) .normalizedCoords = 1, .addressMode = {mode, mode}, .borderColor = {0.25F}
#define POINT_AND_LINEAR(mode) \
    {cudaResourceTypeArray, FLOATS, HEIGHT, {NORMALISED(mode)}}, \
    {cudaResourceTypeArray, FLOATS, HEIGHT, {NORMALISED(mode), LINEAR}}
static const TextureKind texture_kinds[] = {
    {cudaResourceTypeLinear, FLOATS, 0, {.sRGB = 0}},
    {cudaResourceTypeLinear, BYTES(Signed), 0, {.sRGB = 0}},
    {cudaResourceTypeArray, FLOATS, 0, {.sRGB = 0}},
    {cudaResourceTypeArray, FLOATS, 0, {LINEAR}},
    {cudaResourceTypePitch2D, FLOATS, HEIGHT, {.addressMode = {cudaAddressModeBorder, cudaAddressModeClamp}}},
    {cudaResourceTypePitch2D, FLOATS, HEIGHT, {LINEAR}},
    {cudaResourceTypeArray, BYTES(Unsigned), HEIGHT, {.sRGB = 0}},
    {cudaResourceTypeArray, BYTES(Unsigned), HEIGHT, {LINEAR, AS_FLOAT}},
    {cudaResourceTypeArray, {16, 16, 0, 0, cudaChannelFormatKindSigned}, HEIGHT, {AS_FLOAT}},
    POINT_AND_LINEAR(cudaAddressModeWrap), POINT_AND_LINEAR(cudaAddressModeClamp),
    POINT_AND_LINEAR(cudaAddressModeMirror), POINT_AND_LINEAR(cudaAddressModeBorder),
};
// clang-format on

static struct cudaResourceDesc resource_for(Device *device, const TextureKind *kind, Address pixels)
{
    struct cudaResourceDesc resource = {.resType = kind->resource};
    if (kind->resource == cudaResourceTypeLinear) {
        resource.res.linear =
            (typeof(resource.res.linear)){(void *)pixels, kind->format, (size_t)HEIGHT * PITCH};
    } else if (kind->resource == cudaResourceTypePitch2D) {
        resource.res.pitch2D =
            (typeof(resource.res.pitch2D)){(void *)pixels, kind->format, WIDTH, HEIGHT, PITCH};
    } else {
        assert_success(
            device->create_array(device, &kind->format, WIDTH, kind->height, &resource.res.array.array));
        ArrayCopy copy = {resource.res.array.array,
                          true,
                          .memory = pixels,
                          .pitch = PITCH,
                          .width_bytes = WIDTH * sizeof(f32),
                          .height = MAX(kind->height, 1)};
        assert_success(device->copy_array(device, &copy));
    }
    return resource;
}

static Address make_textures(Rig *rig)
{
    f32 values[(size_t)HEIGHT * PITCH / sizeof(f32)];
    for (u32 i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (f32)(s32)(i * i * 2654435761U) * 0x1p-31F;
    Address pixels = rig_buffer(rig, "pixels", G_N_ELEMENTS(values), sizeof(f32), values);
    cudaTextureObject_t textures[G_N_ELEMENTS(texture_kinds)];
    for (size_t i = 0; i < G_N_ELEMENTS(textures); i++) {
        struct cudaResourceDesc resource = resource_for(rig->device, &texture_kinds[i], pixels);
        assert_success(
            rig->device->create_texture(rig->device, &resource, &texture_kinds[i].sampling, &textures[i]));
    }
    return rig_buffer(rig, "textures", G_N_ELEMENTS(textures), sizeof *textures, textures);
}

// Ended by a case with no name.
static Case *run_suite(Rig *rig)
{
    Address sheet = rig_buffer(rig, "sheet", MOST_CASES, sizeof(Case), NULL), textures = make_textures(rig);
    cudaError_t status =
        RUN(rig, "suite", SHAPE(THREADS / BLOCK, BLOCK, .shared = (size_t)BLOCK * 16, .cooperative = true),
            &sheet, &textures);
    EACH (Finding, finding, rig->findings)
        if (!g_str_equal(finding->kind, "texture"))
            g_error("line %d: %s", finding->line, finding->message);
    assert_success(status);
    Case *cases = rig_read(rig, sheet, MOST_CASES * sizeof(Case));
    g_assert_true(cases[0].name[0] && !cases[MOST_CASES - 1].name[0]);
    return cases;
}

static bool is_bounded(const Case *each)
{
    return each->relative != 0 || each->absolute != 0;
}

static bool agrees(const Case *ours, int thread, u64 theirs)
{
    f64 got = f64_of(ours->answers[thread]), wanted = f64_of(theirs);
    bool near = is_bounded(ours) && isfinite(wanted) &&
                fabs(got - wanted) <= ours->relative * fabs(wanted) + ours->absolute;
    if (ours->answers[thread] == theirs || near)
        return true;
    g_test_fail();
    g_test_message("%s: thread %d has %#lx (%g), and the GPU %#lx (%g)", ours->name, thread,
                   ours->answers[thread], got, theirs, wanted);
    return false;
}

static char *summary(const Case *each)
{
    if (!is_bounded(each)) {
        char *digest =
            g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)each->answers, sizeof each->answers);
        digest[DIGEST_LENGTH] = '\0';
        return digest;
    }
    GString *sample = g_string_new(NULL);
    for (int thread = 0; thread < THREADS; thread += SAMPLE_STRIDE)
        g_string_append_printf(sample, "%s%a", thread ? " " : "", f64_of(each->answers[thread]));
    return g_string_free(sample, FALSE);
}

static void record(const char *folder, const char *suite, const Case *cases)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Case *each = cases; each->name[0]; each++) {
        g_autofree char *answer = summary(each);
        g_string_append_printf(text, "%s\t%s\n", each->name, answer);
    }
    g_autofree char *path = g_strdup_printf("%s/%s.tsv", folder, suite);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

static void compare_with_line(const Case *ours, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", 2);
    g_assert_cmpstr(fields[0], ==, ours->name);
    char *rest = fields[1];
    for (int thread = 0; is_bounded(ours) && thread < THREADS; thread += SAMPLE_STRIDE) {
        f64 theirs = g_ascii_strtod(rest, &rest);
        if (!agrees(ours, thread, isnan(theirs) ? UINT64_MAX : bits_of_f64(theirs)))
            break;
    }
    g_autofree char *digest = summary(ours);
    if (!is_bounded(ours) && !g_str_equal(digest, fields[1])) {
        g_test_message("%s: not the GPU's answers", ours->name);
        g_test_fail();
    }
}

static void compare_with_recorded(const char *suite, const Case *ours)
{
    g_autofree char *path = g_strdup_printf("tests/cpu/answers/%s.tsv", suite);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    GStrv line = lines;
    for (; **line; line++)
        compare_with_line(ours++, *line);
    g_assert_cmpstr(ours->name, ==, "");
}

static void compare_in_full(const Case *ours, const Case *theirs)
{
    for (; theirs->name[0]; ours++, theirs++) {
        g_assert_cmpstr(ours->name, ==, theirs->name);
        for (int thread = 0; thread < THREADS && agrees(ours, thread, theirs->answers[thread]); thread++)
            ;
    }
}

// Each level of vector instructions has loops of its own, so each gets a device.
static void check_suite(const char *device, const char *suite, const char *options)
{
    static const char *const levels[VECTOR_LEVELS] = {"plain", "avx2", "avx512"};
    Rig *rigs[1 + VECTOR_LEVELS] = {rig_on_named(device)};
    for (int i = 1; i <= VECTOR_LEVELS; i++)
        rigs[i] = rig_on_cpu(rigs[0]->device->architecture);
    g_autofree char *path = g_strdup_printf("tests/cpu/kernels/%s.cu", suite);
    rig_load_file(rigs, G_N_ELEMENTS(rigs), path, options);
    g_autofree Case *theirs = rig_is_gpu(rigs[0]) ? run_suite(rigs[0]) : NULL;
    if (theirs && g_getenv("WARPBOX_RECORD") && !strstr(options, "-G"))
        record(g_getenv("WARPBOX_RECORD"), suite, theirs);
    for (int level = 0; level < VECTOR_LEVELS && !g_test_failed(); level++) {
        g_setenv("WARPBOX_CPU_VECTORS", levels[level], TRUE);
        g_autofree Case *ours = run_suite(rigs[1 + level]);
        if (theirs)
            compare_in_full(ours, theirs);
        else
            compare_with_recorded(suite, ours);
    }
}

#define SUITE(name, options)                        \
    TEST(suite_##name, "/both/instructions/" #name) \
    {                                               \
        check_suite(test_device(), #name, options); \
    }
#define SUITE_ALSO_WITH_G(name)                               \
    SUITE(name, "-fmad=false")                                \
    TEST(debug_##name, "/both/instructions/" #name "-with-G") \
    {                                                         \
        check_suite(test_device(), #name, "-fmad=false -G");  \
    }

SUITE(integer, "")
SUITE(float, "-fmad=false")
SUITE(fusion, "")
SUITE(random, "-fmad=false")
SUITE_ALSO_WITH_G(maths)
SUITE_ALSO_WITH_G(intrinsics)
SUITE_ALSO_WITH_G(memory)
SUITE_ALSO_WITH_G(control)
SUITE(groups, "-fmad=false")
SUITE(barriers, "")
SUITE_ALSO_WITH_G(cub)
SUITE_ALSO_WITH_G(matrix)
SUITE_ALSO_WITH_G(texture)

// Built with -G, this suite does not come to an end on an H200.
TEST(debug_groups, "/cpu/instructions/groups-with-G")
{
    check_suite("cpu", "groups", "-fmad=false -G");
}
