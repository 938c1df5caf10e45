#include "runtime/engine/target.h"

int target_gpu_wanted(const Request *request)
{
    if (g_strcmp0(request->device, "cpu") == 0 || request->action == ACTION_CHECK)
        return -1;
    return request->device ? (int)g_ascii_strtoll(request->device, NULL, 10) : 0;
}

static bool compiles_for(const CompilerHello *compiler, int64_t number)
{
    for (guint i = 0; i < compiler->architectures->len; i++)
        if (g_array_index(compiler->architectures, double, i) == (double)number)
            return true;
    return false;
}

static char *compiler_targets(const CompilerHello *compiler)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < compiler->architectures->len; i++)
        g_string_append_printf(names, "%ssm_%d", i ? ", " : "",
                               (int)g_array_index(compiler->architectures, double, i));
    return g_string_free(names, FALSE);
}

// NULL if the GPU can run what this NVRTC makes.
static char *why_not(const WorkerState *state, const CompilerHello *compiler)
{
    const GpuInfo *gpu = &state->gpu;
    if (state->problem)
        return g_strdup(state->problem);
    if (compiler->version / 100 > gpu->driver_version / 1000)
        return g_strdup_printf("NVRTC %d.%d needs a newer driver than this one, for CUDA %d.%d",
                               compiler->version / 100, compiler->version % 100, gpu->driver_version / 1000,
                               gpu->driver_version % 1000 / 10);
    if (!compiles_for(compiler, gpu->architecture.number))
        return g_strdup_printf("NVRTC %d.%d cannot compile for the %s (sm_%d)", compiler->version / 100,
                               compiler->version % 100, gpu->architecture.model, gpu->architecture.number);
    return NULL;
}

static Target refuse(Report *report, ExitStatus status, char *message)
{
    finding_add(report->findings, SEVERITY_ERROR, status == EXIT_USAGE ? "usage" : "missing", 0, "%s",
                message);
    report->exit_status = status;
    g_free(message);
    return (Target){};
}

static Target settle(Report *report, const Architecture *architecture, const char *arch, int gpu,
                     const char *reason)
{
    Target target = {record_copy(&architecture_type, architecture),
                     arch ? architecture_spelling(arch) : g_strdup_printf("sm_%d", architecture->number),
                     .worker.gpu = MAX(gpu, 0)};
    target.worker.cpu_arch = gpu < 0 ? target.arch : NULL;
    report->device = (DeviceInfo){.kind = g_strdup(gpu < 0 ? "cpu" : "gpu"),
                                  .name = g_strdup(gpu < 0 ? "CPU device" : architecture->model),
                                  .arch = g_strdup(target.arch),
                                  .reason = g_strdup(reason),
                                  .sm_count = architecture->sm_count,
                                  .model = gpu < 0 ? g_strdup(architecture->model) : NULL};
    return target;
}

static Target choose(const Request *request, const char *arch, const CompilerHello *compiler,
                     const WorkerState *gpu, Report *report)
{
    if (compiler->problem)
        return refuse(report, EXIT_MISSING, g_strdup(compiler->problem));
    const Architecture *asked = architecture_named(arch ? arch : DEFAULT_ARCHITECTURE);
    if (!asked && compiles_for(compiler, architecture_number(arch))) {
        g_autofree char *spelling = architecture_spelling(arch);
        return refuse(report, EXIT_USAGE,
                      g_strdup_printf("warpbox does not know the limits of %s. On such a GPU, leave --arch "
                                      "out, and they come from the driver.",
                                      spelling));
    }
    if (!asked || !compiles_for(compiler, asked->number)) {
        g_autofree char *names = compiler_targets(compiler);
        return refuse(
            report, EXIT_USAGE,
            g_strdup_printf("%s is not an architecture that NVRTC %d.%d compiles for. Those are %s.", arch,
                            compiler->version / 100, compiler->version % 100, names));
    }
    if (!gpu)
        return settle(report, asked, arch, -1, NULL);

    bool insists = request->device && !g_str_equal(request->device, "auto");
    const Architecture *real = &gpu->gpu.architecture;
    g_autofree char *reason = why_not(gpu, compiler);
    if (reason && insists)
        return refuse(
            report, EXIT_MISSING,
            g_strdup_printf(
                "GPU %s cannot be used: %s. `warpbox doctor` tells more, and `--device cpu` needs no GPU.",
                request->device, reason));
    // A cubin also runs on later GPUs of its generation, but their limits are not the ones asked about.
    bool runs = !arch || asked->number == real->number ||
                (insists && asked->number / 10 == real->number / 10 && asked->number < real->number &&
                 !g_str_has_suffix(arch, "a"));
    if (!reason && runs)
        return settle(report, real, arch, target_gpu_wanted(request), NULL);
    if (!reason && insists)
        return refuse(report, EXIT_USAGE,
                      g_strdup_printf("The %s is sm_%d, and cannot run code for %s. Leave --device out to "
                                      "have the CPU device run it.",
                                      real->model, real->number, arch));
    if (!reason)
        reason = g_strdup_printf("the GPU is sm_%d, not sm_%d", real->number, asked->number);
    return settle(report, asked, arch, -1, reason);
}

static char *driver_text(const GpuInfo *gpu)
{
    static char *release;
    if (!release)
        g_file_get_contents("/sys/module/nvidia/version", &release, NULL, NULL);
    return g_strdup_printf("%s%sfor CUDA %d.%d", release ? g_strstrip(release) : "", release ? ", " : "",
                           gpu->driver_version / 1000, gpu->driver_version % 1000 / 10);
}

Target target_choose(const Request *request, const char *arch, const CompilerHello *compiler,
                     const WorkerState *gpu, Report *report)
{
    Target target = choose(request, arch, compiler, gpu, report);
    if (target.architecture)
        report->device.toolkit = g_strdup_printf("%d.%d", compiler->version / 100, compiler->version % 100);
    if (gpu && target.architecture && !target.worker.cpu_arch)
        report->device.driver = driver_text(&gpu->gpu);
    return target;
}

void target_clear(Target *target)
{
    architecture_free(target->architecture);
    g_free(target->arch);
    *target = (Target){};
}
