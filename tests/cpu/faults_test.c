// What goes wrong in a kernel: the status, which must be the GPU's, and the CPU device's finding.
#include "tests/cpu/rig.h"
#include "tests/support/test.h"

#define SOURCE "tests/cpu/kernels/faults.cu"

enum { ELEMENTS = 1000, DYNAMIC_BYTES = 8 };

typedef enum { OTHER_BUFFER, OTHER_NULL, OTHER_HOST, OTHER_FREED } Other;

typedef struct {
    const char *kernel;
    int n;
    cudaError_t status;
    const char *kind, *message;
    Other other;
    const char *culprit; // the text that marks the line, if it is not the kernel's own
} Mistake;

static int line_with(const char *text)
{
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(SOURCE, &source, NULL, NULL));
    int line = 1;
    for (const char *at = source, *end = strstr(source, text); at < end; at++)
        line += *at == '\n';
    return line;
}

static Address other_pointer(Rig *rig, Other other)
{
    static int on_host;
    Address buffer = rig_buffer(rig, "other", ELEMENTS, sizeof(int), NULL);
    if (other == OTHER_FREED)
        rig->device->release(rig->device, MEMORY_DEVICE, buffer);
    return other == OTHER_NULL ? 0 : other == OTHER_HOST ? (Address)&on_host : buffer;
}

static void check_finding(const Rig *rig, const Mistake *mistake)
{
    g_assert_cmpuint(rig->findings->len, ==, 1);
    const Finding *finding = rig->findings->pdata[0];
    g_autofree char *declaration = g_strdup_printf("KERNEL %s(", mistake->kernel);
    assert_contains(finding->message, mistake->message);
    g_assert_cmpstr(finding->kind, ==, mistake->kind);
    g_assert_cmpint(finding->line, ==, line_with(mistake->culprit ? mistake->culprit : declaration));
}

// A GPU is of no more use after a fault, so it gets only the optimised code.
static void check_mistake(Mistake mistake)
{
    static const char *const builds[] = {"", "-G"};
    for (size_t build = 0; build < G_N_ELEMENTS(builds); build++) {
        Rig *rig = build ? rig_on_cpu(NULL) : rig_on_named(test_device());
        if (mistake.other == OTHER_HOST && rig->device->reads_pageable)
            continue;
        g_autofree char *options = g_strdup_printf("-DWANT_%s %s", mistake.kernel, builds[build]);
        rig_load_file(&rig, 1, SOURCE, options);
        Address x = rig_buffer(rig, "x", ELEMENTS, sizeof(int), NULL),
                other = other_pointer(rig, mistake.other);
        Shape shape = SHAPE(4, 256, .shared = DYNAMIC_BYTES);
        g_assert_cmpint(RUN(rig, mistake.kernel, shape, &x, &other, &mistake.n), ==, mistake.status);
        g_assert_cmpint(rig->device->allocate(rig->device, MEMORY_DEVICE, 1, &x), ==, mistake.status);
        if (!rig_is_gpu(rig))
            check_finding(rig, &mistake);
    }
}

#define MISTAKE(area, name, ...)                         \
    TEST(name, "/" #area "/incidents/" #name)            \
    {                                                    \
        check_mistake((Mistake){.kernel = __VA_ARGS__}); \
    }

// clang-format off
MISTAKE(both, missing_guard, "unguarded", 0, cudaSuccess, "out-of-bounds",
        "thread 232 of block 3 writes x[1000], just past its end. 1024 threads run for 1000 elements: "
        "guard with if (i < n).")
MISTAKE(cpu, off_by_one, "off_by_one", 1000, cudaSuccess, "out-of-bounds",
        "reads other[1000], just past its end. other has 1000 elements: keep the index from 0 to 999.")
MISTAKE(cpu, before_start, "before_start", 2, cudaSuccess, "out-of-bounds",
        "reads x[-2], before its start. x has 1000 elements: keep the index from 0 to 999.")
MISTAKE(both, far_out, "far_out", 100000000, cudaErrorIllegalAddress, "out-of-bounds", "which is in no buffer")
MISTAKE(cpu, well_past_the_end, "far_out", 30, cudaErrorIllegalAddress, "out-of-bounds",
        "writes x[3000000], past its end")
MISTAKE(both, null_pointer, "through_other", 0, cudaErrorIllegalAddress, "out-of-bounds",
        "reads address 0x0, through a null pointer", OTHER_NULL)
MISTAKE(both, host_pointer, "through_other", 0, cudaErrorIllegalAddress, "host-pointer", "the host's memory",
        OTHER_HOST)
MISTAKE(both, freed_buffer, "through_other", 0, cudaSuccess, "use-after-free",
        "reads other[0], which has been freed", OTHER_FREED)
MISTAKE(both, past_a_constant, "past_constant", 8, cudaSuccess, "out-of-bounds",
        "reads 4 bytes at byte 32 of table, which has only 32 bytes")
MISTAKE(both, inside_a_header, "in_header", 1001, cudaSuccess, "out-of-bounds", "writes x[1001], past its end")
MISTAKE(cpu, inside_a_called_header, "in_own_header", 1000, cudaSuccess, "out-of-bounds", "reads x[1000]")
MISTAKE(both, misaligned, "misaligned", 7, cudaErrorMisalignedAddress, "misaligned",
        "reads 4 bytes at byte 7 of x, which is not at a multiple of 4")
MISTAKE(both, misaligned_vector, "misaligned_vector", 2, cudaErrorMisalignedAddress, "misaligned",
        "writes 16 bytes at byte 8 of x")
MISTAKE(both, just_past_dynamic_shared, "past_dynamic", 31, cudaSuccess, "out-of-bounds",
        "at byte 124 of dynamic shared memory, which has only 8 bytes. The third value in <<<>>>")
MISTAKE(both, past_dynamic_shared, "past_dynamic", 32, cudaErrorIllegalAddress, "out-of-bounds",
        "at byte 128 of dynamic shared memory")
MISTAKE(both, before_static_shared, "past_static", -1, cudaSuccess, "out-of-bounds",
        "at byte -4 of tile, before its start")
MISTAKE(both, past_static_shared, "past_static", 200, cudaErrorIllegalAddress, "out-of-bounds",
        "at byte 800 of tile, which has only 256 bytes")
MISTAKE(both, past_local, "past_local", 100000, cudaErrorIllegalAddress, "out-of-bounds", "local arrays")
MISTAKE(both, trap, "traps", 300, cudaErrorLaunchFailure, "fault", "thread 44 of block 1 reaches a trap")
MISTAKE(both, assertion, "asserts", 700, cudaErrorAssert, "assert", "thread 188 of block 2 fails assert(")
MISTAKE(cpu, bad_function_pointer, "calls_nothing", 0, cudaErrorInvalidPc, "fault", "not a device function",
        OTHER_HOST)
MISTAKE(cpu, double_free, "frees_twice", 0, cudaErrorLaunchFailure, "use-after-free", "frees it twice")
MISTAKE(both, grid_sync_in_a_plain_launch, "syncs_grid", 0, cudaErrorLaunchFailure, "fault", "cooperative")
MISTAKE(cpu, deadlock, "deadlocks", 5, cudaErrorLaunchTimeout, "barrier",
        "waits for ever at a warp operation: threads that it needs wait elsewhere, on line")
MISTAKE(cpu, no_texture, "no_texture", 5, cudaErrorIllegalAddress, "texture", "never created")
MISTAKE(cpu, unknown_instruction, "unknown", 1, cudaErrorNotSupported, "unsupported", "unknown uses prmt.b32.f4e")
MISTAKE(both, clock_note, "reads_clock", 100000, cudaSuccess, "cpu-clock", "nanoseconds of CPU time")
// clang-format on

TEST(endless_recursion, "/cpu/incidents/endless_recursion")
{
    check_mistake((Mistake){"recurses", 0, cudaErrorIllegalAddress, "fault", "runs out of stack",
                            .culprit = "int endless"});
}

TEST(huge_local_array, "/cpu/incidents/a_local_array_over_the_limit_is_named")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load(
        rig,
        "extern \"C\" __global__ void k(int *x) { volatile int own[1 << 27]; own[*x] = 1; *x = own[0]; }",
        "");
    Address x = rig_buffer(rig, "x", 1, sizeof(int), NULL);
    g_assert_cmpint(RUN(rig, "k", SHAPE(1, 1024), &x), ==, cudaErrorIllegalAddress);
    assert_contains(((Finding *)rig->findings->pdata[0])->message, "KiB of local memory");
}

TEST(unknown_register, "/cpu/incidents/an_unknown_special_register_is_named")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load(rig, "extern \"C\" __global__ void k(int *x) { asm(\"mov.u32 %0, %%pm0;\" : \"=r\"(*x)); }", "");
    g_assert_cmpint(RUN(rig, "k", SHAPE(1, 1), &(Address){}), ==, cudaErrorNotSupported);
    assert_contains(((Finding *)rig->findings->pdata[0])->message, "k uses %pm0,");
}

TEST(overrun_goes_on, "/cpu/incidents/a_run_goes_on_after_an_overrun_and_counts_them")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load_file(&rig, 1, SOURCE, "");
    Address x = rig_buffer(rig, "x", ELEMENTS, sizeof(int), NULL);
    Address other = rig_buffer(rig, "other", 2000, sizeof(int), NULL);
    assert_success(RUN(rig, "unguarded", SHAPE(5, 256), &x, &other, &(int){0}));
    g_assert_cmpuint(rig_word(rig, x, ELEMENTS - 1), ==, 1);
    g_assert_cmpint(((Finding *)rig->findings->pdata[0])->count, ==, (int64_t)2 * (5 * 256 - ELEMENTS));
    assert_success(RUN(rig, "unknown", SHAPE(1, 1), &x, &other, &(int){0}));
}
