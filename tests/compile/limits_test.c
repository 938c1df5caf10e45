#include <stdio.h>

#include "runtime/compile/nvrtc.h"
#include "runtime/compile/occupancy.h"
#include "tests/support/session.h"

// The driver's own answers on an H100, with the limit on dynamic shared memory raised.
TEST(h100_table, "/limits/occupancy-agrees-with-an-h100")
{
    g_autofree char *table = NULL;
    g_assert_true(g_file_get_contents("tests/compile/h100_occupancy.csv", &table, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strchomp(table), "\n", 0);
    g_assert_cmpuint(g_strv_length(rows), ==, 1 + 2312);
    for (GStrv row = rows + 1; *row; row++) {
        int64_t cell[6];
        char *at = *row;
        for (size_t i = 0; i < G_N_ELEMENTS(cell); i++, at++)
            cell[i] = g_ascii_strtoll(at, &at, 10);
        KernelInfo kernel = {.registers = (int)cell[0], .static_shared = (int)cell[1]};
        g_assert_cmpint(occupancy_largest_block(architecture_named("sm_90"), &kernel), ==, cell[4]);
        g_assert_cmpint(occupancy_blocks(architecture_named("sm_90"), &kernel, cell[3], cell[2]), ==,
                        cell[5]);
    }
}

TEST(what_to_give_up, "/limits/say-what-must-go-to-gain-a-block")
{
    KernelInfo kernel = {.registers = 45, .static_shared = 1000};
    g_autoptr(Limits) by_registers =
        occupancy_limits(architecture_named("sm_90"), &kernel, (Dim3){100, 10, 1}, (Dim3){256, 1, 1}, 0);
    const ResourceLimit *registers = ITEM(ResourceLimit, by_registers->resources, 1);
    g_assert_cmpstrv(by_registers->occupancy.limited_by, ((char *[]){"registers", NULL}));
    g_assert_cmpint(registers->blocks, ==, 5);
    g_assert_cmpint(registers->spare, ==, 3);
    g_assert_cmpint(registers->to_gain, ==, 5);
    g_assert_cmpfloat(by_registers->waves, ==, 1000.0 / (5 * 132));

    g_autoptr(Limits) by_shared =
        occupancy_limits(architecture_named("sm_86"), &kernel, (Dim3){4, 1, 1}, (Dim3){64, 1, 1}, 40000);
    g_assert_cmpint(by_shared->occupancy.blocks_per_sm, ==, 2);
    g_assert_cmpint(ITEM(ResourceLimit, by_shared->resources, 2)->to_gain, ==,
                    41000 + 1024 - 102400 / 3 / 128 * 128);
    g_assert_cmpint(by_shared->busy_sms, ==, 4);

    g_autoptr(Limits) by_warps_too = occupancy_limits(
        architecture_named("sm_90"), &(KernelInfo){.registers = 26}, (Dim3){1, 1, 1}, (Dim3){256, 1, 1}, 0);
    g_assert_true(ITEM(ResourceLimit, by_warps_too->resources, 1)->binding);
    g_assert_cmpint(ITEM(ResourceLimit, by_warps_too->resources, 1)->to_gain, ==, 0);
}

TEST(every_architecture, "/limits/answer-for-every-architecture")
{
    g_assert_cmpint(nvrtc_version(NULL), >, 0);
    g_autoptr(GArray) numbers = nvrtc_architectures();
    g_autoptr(Session) session = session_new();
    for (guint i = 0; i < numbers->len; i++) {
        g_autofree char *arch = g_strdup_printf("sm_%d", g_array_index(numbers, int, i));
        session_submit(session,
                       (Request){.arch = arch,
                                 .source = "//@ buffer int x[256]\n//@ launch k<<<1, 256>>>(x)\n__global__ "
                                           "void k(int *x) { x[threadIdx.x] = 1; }"});
        const Report *report = session_wait(session, STAGE_DONE);
        if (g_str_equal(arch, "sm_107")) {
            assert_finding(report, "usage", 0, "does not know the limits of sm_107");
            continue;
        }
        assert_clean(report);
        g_assert_cmpstr(report->device.arch, ==, arch);
        g_assert_cmpfloat(ITEM(Launch, report->launches, 0)->occupancy.percent, ==, 100);
    }
}

TEST(resources, "/limits/come-from-the-compiled-code")
{
    g_autoptr(Report) report =
        compile_source("__constant__ float table[100];\n"
                       "__global__ void stacked(float *x, int k) { float own[500]; for (int i = 0; i < k; "
                       "i++) own[i] = x[i] * table[i]; own[k]++; x[0] = own[k / 2]; }\n"
                       "__global__ void __launch_bounds__(1024, 2) spilled(float *x, int n) { float "
                       "r[64];\n#pragma unroll\nfor (int i = 0; i < 64; i++) r[i] = x[i + threadIdx.x];\n"
                       "  while (n--) {\n#pragma unroll\nfor (int i = 0; i < 64; i++) r[i] += r[(i + 5) % "
                       "64]; }\n#pragma unroll\nfor (int i = 0; i < 64; i++) x[i] = r[i]; }\n"
                       "__global__ void __launch_bounds__(96) shares(int *x) { __shared__ int s[300]; "
                       "s[threadIdx.x] = 1; __syncthreads(); *x = s[5]; }\n");
    assert_clean(report);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->local, ==, 2000);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 0)->constant, ==, 400);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 1)->registers, ==, 32);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 1)->spill_stores, >, 0);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 2)->static_shared, ==, 1200);
    g_assert_cmpint(ITEM(KernelInfo, report->kernels, 2)->max_threads_per_block, ==, 96);
}
