// What goes wrong in a kernel: the status, which must be the GPU's, and the CPU device's finding.
#include "tests/cpu/rig.h"
#include "tests/support/test.h"

#define KERNEL "extern \"C\" __global__ void "

static const Finding *only_finding(const Rig *rig, const char *kind, int line)
{
    g_assert_cmpuint(rig->findings->len, ==, 1);
    const Finding *finding = rig->findings->pdata[0];
    g_assert_cmpstr(finding->kind, ==, kind);
    g_assert_cmpint(finding->line, ==, line);
    return finding;
}

TEST(overrun, "/cpu/faults/a-small-overrun-is-told-and-the-run-goes-on")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load(rig,
             KERNEL "saxpy(float a, const float *x, float *y) {\n"
                    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                    "  y[i] = a * x[i] + y[i] + 1;\n"
                    "}",
             "");
    Address x = rig_buffer(rig, "x", 1000, 4, NULL), y = rig_buffer(rig, "y", 1000, 4, NULL);
    assert_success(RUN(rig, "saxpy", SHAPE(4, 256), &(float){2}, &x, &y));
    g_assert_cmpstr(
        only_finding(rig, "out-of-bounds", 3)->message, ==,
        "thread 232 of block 3 writes y[1000], just past its end. 1024 threads run for 1000 elements: "
        "guard with if (i < n).");
    g_assert_cmphex(rig_word(rig, y, 999), ==, 0x3f800000);
}
