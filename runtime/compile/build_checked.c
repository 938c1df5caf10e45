// The compile that checkers run. The optimiser drops accesses that it can prove needless, bugs among them,
// and -G keeps them all. Registers and limits still come from the optimised compile.
#include "runtime/host/program.h"

static CompileJob *checked_job(const Build *build, bool by_nvcc)
{
    CompileJob *job = by_nvcc ? program_host_job(build, TOOL_NVCC) : build_kernels_job(build);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (GStrv option = job->options; *option; option++)
        if (!g_str_equal(*option, "--generate-line-info") && !g_str_equal(*option, "--device-debug") &&
            !g_str_has_prefix(*option, "--ptxas-options") &&
            !g_str_has_prefix(*option, "--gpu-architecture") && !g_str_has_prefix(*option, "--generate-code"))
            g_strv_builder_add(options, *option);
    // A virtual architecture spares the assembler's time.
    g_autofree char *target = g_strconcat("--gpu-architecture=compute_", build->arch + strlen("sm_"), NULL);
    g_strv_builder_add_many(options, "--device-debug", "--disable-warnings", target, NULL);
    g_strfreev(job->options);
    job->options = g_strv_builder_end(options);
    return job;
}

bool build_advance_checked(Build *build, CompileService compile)
{
    bool by_nvcc = build->program && build->program->nvcc_reason;
    // The split may have been given up since.
    if (build->checked.job && by_nvcc && build->checked.job->tool != TOOL_NVCC)
        module_clear(&build->checked);
    if (!build->checked.job)
        build->checked.job = checked_job(build, by_nvcc);
    return module_is_ready(build, &build->checked, LANE_CHECK, compile);
}

const Compiled *build_code(const Build *build, bool for_checkers)
{
    const Compiled *checked = for_checkers ? build->checked.compiled : NULL;
    return checked && checked->result->succeeded ? checked : build->kernels.compiled;
}

int64_t build_buffer_bytes(const Build *build)
{
    int64_t bytes = 0;
    if (build->schedule)
        EACH (PlanBuffer, buffer, build->schedule->buffers)
            bytes += MIN(buffer->bytes, INT64_C(1) << 48);
    return bytes;
}
