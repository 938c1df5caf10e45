// What a request may want beyond its kernels: their listings, and the kernels that bench needs for itself.
#include "runtime/compile/build_state.h"
#include "runtime/compile/listings.h"
#include "runtime/embedded.h"
#include "runtime/host/compiler.h"
#include "runtime/timing/instruments.h"

static CompileJob *job_named(const char *name, char *option)
{
    CompileJob *job = compile_job_new();
    job->name = g_strdup(name);
    job->options = g_new0(char *, 2);
    job->options[0] = option;
    return job;
}

static bool instruments_are_ready(Build *build, CompileService compile)
{
    if (!build->instruments.job) {
        build->instruments.job =
            job_named("instruments.cu", g_strconcat("--gpu-architecture=", build->arch, NULL));
        build->instruments.job->source = g_strdup(embedded_text(INSTRUMENTS_SOURCE));
    }
    return module_is_ready(build, &build->instruments, LANE_PLAN, compile);
}

static void fail(Build *build, const char *what, const char *detail)
{
    finding_add(build->report->findings, SEVERITY_ERROR, "missing", 0, "%s%s", what, detail);
    build_set_status(build);
}

static bool sass_is_ready(Build *build, CompileService compile)
{
    Module *sass = &build->disassembly;
    if (!sass->job) {
        g_autofree char *program = host_compiler_path(TOOL_DISASSEMBLER);
        if (!program) {
            fail(build, "SASS needs nvdisasm, and there is none. ",
                 "It comes with the CUDA toolkit, with `make toolkit`, and as conda-forge's cuda-nvdisasm. "
                 "Have "
                 "it on PATH or under CUDA_HOME.");
            return true;
        }
        gsize size;
        const guchar *cubin = g_bytes_get_data(build->kernels.compiled->result->cubin, &size);
        sass->job = job_named(build->source_name, NULL);
        sass->job->tool = TOOL_DISASSEMBLER;
        sass->job->source = g_base64_encode(cubin, size);
    }
    if (!module_is_ready(build, sass, LANE_KERNELS, compile))
        return false;
    const CompileResult *result = sass->compiled->result;
    if (result->succeeded)
        listings_of_sass(result->log, build->source_name, build->report->kernels, build->report->sass);
    else
        fail(build, "nvdisasm cannot read these kernels, and may be older than the compiler: ", result->log);
    return true;
}

bool build_advance_extras(Build *build, CompileService compile)
{
    const Request *request = build->request;
    if (!build->kernels.compiled || !build->kernels.compiled->result->succeeded)
        return true;
    if (request->bench && build->wants_run && !build->on_cpu && !instruments_are_ready(build, compile))
        return false;
    if (request->wants_sass && !sass_is_ready(build, compile))
        return false;
    if (request->wants_ptx)
        listings_of_ptx(g_bytes_get_data(build->kernels.compiled->result->ptx, NULL), build->source_name,
                        build->report->ptx);
    return true;
}

void build_attach_instruments(const Build *build, Message *job)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    if (build->request->bench)
        message_attach(job,
                       build->instruments.compiled ? build->instruments.compiled->result->cubin : nothing);
}
