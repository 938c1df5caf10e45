// What we work out for ourselves, held against what the driver says.
#include "runtime/compile/launch_check.h"
#include "runtime/compile/nvrtc.h"
#include "runtime/compile/occupancy.h"
#include "runtime/compile/ptx_summary.h"
#include "runtime/gpu/driver.h"
#include "runtime/gpu/gpu.h"
#include "tests/support/session.h"

static void compare_launches(Device *device, DeviceKernel *handle, const KernelInfo *kernel)
{
    int room = device->architecture->shared_per_block_optin - kernel->static_shared,
        most = kernel->max_threads_per_block;
    const LaunchShape shapes[] = {
        {kernel, 1, {1, 1, 1}, {most, 1, 1}, .shared = room},
        {kernel, 1, {1, 1, 1}, {most + 1, 1, 1}, .shared = 0},
        {kernel, 1, {1, 1, 1}, {1, 1, 1}, .shared = room + 1},
        {kernel, 1, {0, 1, 1}, {1, 1, 1}, .shared = 0},
        {kernel, 1, {1, 1, 1}, {1, 0, 1}, .shared = 0},
        {kernel, 1, {1, 65535, 1}, {1, 1, 1}, .shared = 0},
        {kernel, 1, {1, 1, 65536}, {1, 1, 1}, .shared = 0},
        {kernel, 1, {1, 1, 1}, {1, 1, 64}, .shared = 0},
        {kernel, 1, {1, 1, 1}, {1, 1, 65}, .shared = 0},
        {kernel, 1, {1, 1, 1}, {4096, 1, 1}, .shared = 0},
    };
    g_assert_cmpint(device->allow_dynamic_shared(device, handle, room), ==, cudaSuccess);
    for (const LaunchShape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
        g_autoptr(GPtrArray) findings = findings_new();
        DeviceLaunch launch = {handle, shape->grid, shape->block, shape->shared,
                               .arguments = (void *[]){&(Address){}}};
        g_test_message("%s, shape %d", kernel->name, (int)(shape - shapes));
        g_assert_cmpint(launch_check(device->architecture, shape, findings), ==,
                        device->launch(device, &launch));
    }
    g_assert_cmpint(device->sync(device), ==, cudaSuccess);
}

TEST(against_the_driver, "/gpu/limits-and-refusals-are-the-drivers")
{
    g_autoptr(GError) error = NULL;
    GpuInfo *gpu = gpu_probe(0, &error);
    g_assert_no_error(error);
    Device *device = gpu_open(0, gpu, &error);
    g_assert_no_error(error);
    g_autoptr(CompileJob) job = compile_job_new();
    job->name = g_strdup("k.cu");
    job->source = g_strdup("__global__ void __launch_bounds__(128) bounded(float *x) { __shared__ float "
                           "s[500]; if (x) { s[threadIdx.x] = *x; __syncthreads(); *x = s[3]; } }\n"
                           "__global__ void wide(float *x) { if (!x) return; float r[100];\n#pragma "
                           "unroll\nfor (int i = 0; i < 100; i++) r[i] = x[i];\n"
                           "while (x[100]--) {\n#pragma unroll\nfor (int i = 0; i < 100; i++) r[i] *= r[(i + "
                           "5) % 100]; }\n#pragma unroll\nfor (int i = 0; i < 100; i++) x[i] = r[i]; }\n");
    job->options = g_new0(char *, 3);
    job->options[0] = g_strdup_printf("-arch=sm_%d", gpu->architecture.number);
    job->options[1] = g_strdup("--ptxas-options=-v");
    g_autoptr(CompileResult) result = nvrtc_compile(job, &error);
    g_autoptr(PtxSummary) summary = ptx_summarize(result->ptx, result->log, job->name);
    DeviceModule *module;
    g_assert_cmpint(device->load_module(device, result->cubin, result->ptx, &module), ==, cudaSuccess);
    g_assert_cmpuint(summary->kernels->len, ==, 2);
    EACH (KernelInfo, kernel, summary->kernels) {
        DeviceKernel *handle;
        g_assert_cmpint(device->find_kernel(device, module, kernel->symbol, &handle), ==, cudaSuccess);
        kernel->max_threads_per_block = occupancy_largest_block(device->architecture, kernel);
        const int ours[][2] = {{CU_FUNC_ATTRIBUTE_NUM_REGS, kernel->registers},
                               {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel->static_shared},
                               {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel->max_threads_per_block}};
        for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
            int drivers = -1;
            driver.cuFuncGetAttribute(&drivers, ours[i][0], (CUfunction)handle);
            g_assert_cmpint(ours[i][1], ==, drivers);
        }
        compare_launches(device, handle, kernel);
    }
    gpu_info_free(gpu);
}

TEST(choosing, "/gpu/is-chosen-unless-it-cannot-serve")
{
    char *source = "//@ launch k<<<1, 1>>>()\n__global__ void k() {}";
    g_autoptr(Report) usual = report_for((Request){ACTION_RUN, .source = source, .device = "auto"});
    g_assert_cmpstr(usual->device.kind, ==, "gpu");
    char *other = g_str_has_prefix(usual->device.arch, "sm_8") ? "sm_90" : "sm_86";
    g_autoptr(Report) foreign =
        report_for((Request){ACTION_RUN, .source = source, .device = "auto", .arch = other});
    assert_clean(foreign);
    assert_contains(foreign->device.reason, other);
    g_autoptr(Report) forced =
        report_for((Request){ACTION_RUN, .source = source, .device = "0", .arch = other});
    assert_finding(forced, "usage", 0, "cannot run code for");
    g_autoptr(Report) absent = report_for((Request){ACTION_RUN, .source = source, .device = "99"});
    assert_finding(absent, "missing", 0, "no GPU 99");
    g_assert_cmpint(absent->exit_status, ==, EXIT_MISSING);
}
