#include "runtime/host/program.h"

#include "runtime/compile/diagnostics.h"
#include "runtime/compile/symbols.h"
#include "runtime/host/compiler.h"
#include "runtime/host/shed.h"
#include "runtime/repair/trial.h"
#include "runtime/source/device_headers.h"
#include "runtime/source/device_variables.h"
#include "runtime/source/host_macros.h"
#include "runtime/source/host_slips.h"
#include "runtime/source/needs_nvcc.h"

ProgramBuild *program_build_new(void)
{
    ProgramBuild *program = g_new0(ProgramBuild, 1);
    program->source_lines = g_array_new(FALSE, FALSE, sizeof(int));
    program->split_findings = findings_new();
    return program;
}

void program_build_free(ProgramBuild *program)
{
    module_clear(&program->host);
    module_clear(&program->whole);
    module_clear(&program->macros);
    g_clear_pointer(&program->stubs, g_ptr_array_unref);
    g_clear_pointer(&program->pointees, plan_free);
    g_array_unref(program->source_lines);
    g_ptr_array_unref(program->split_findings);
    g_free(program);
}

static void read_log(const Build *build, const Module *module, const GArray *source_lines,
                     GPtrArray *findings)
{
    DiagnosticScene scene = {build->unit, build->source_name, .source_lines = source_lines,
                             .options_line = build->options.line};
    diagnostics_read(module->compiled->result->log, module->compiled->result->succeeded, &scene, findings);
}

static bool has_tool(CompileTool tool)
{
    g_autofree char *path = host_compiler_path(tool);
    return path != NULL;
}

// nvcc takes seconds to repeat what is plainly a slip, and most errors seen while typing are. An unknown name
// may be one that the split hid or that only nvcc declares, and those have an underscore or begin with
// `cuda`.
static bool is_plain_slip(const GPtrArray *findings)
{
    static const char slips[] =
        "^(At the end|expected (a \"[;)}\\]]\"|an expression|'[;)}\\]]'|',' or ';')|unrecognized "
        "token|missing closing|There is no header"
        "|identifier \"(?!cuda|u?int|u?short|u?long)[a-zA-Z][a-zA-Z0-9]*\" is "
        "undefined($|: a kernel has "
        "no)|'(?!cuda|erf|norm|sinc|thread|block|grid|warp|atomic|tex)[a-z][a-zA-Z0-9]*' was not "
        "declared"
        "|A kernel launches another|too (many|few) arguments|cannot convert|invalid "
        "conversion|redeclaration|conflicting declaration"
        "|argument of type|a value of type|expression must)|is a host (function|variable)|is not a kernel:|; "
        "did you mean "
        "'(cuda|std::)|^class \"(uint3|dim3)\" has no member";
    EACH (Finding, finding, findings)
        if (finding_is_error(finding))
            return g_regex_match_simple(slips, finding->message, G_REGEX_RAW, 0);
    return false;
}

// A name may be missing only because its declaration was shed, or is in a header that NVRTC is not given.
static bool is_surely_the_sources_fault(const Build *build)
{
    return !build->program->splits && is_plain_slip(build->program->split_findings) &&
           (build->kernels.compiled->result->succeeded || !device_lacks_a_library(build->unit));
}

static void name_instances(Build *build)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    EACH (Stub, stub, build->program->stubs) {
        g_autofree char *name = build_instance_name(build->unit, stub->signature);
        g_strv_builder_add(names, name);
    }
    build->instances = g_strv_builder_end(names);
}

// It goes on beside the host's compile, which takes longer than this and the kernels' together.
static bool learn_host_macros(Build *build, CompileService compile)
{
    Module *macros = &build->program->macros;
    if (macros->compiled || (!macros->job && !unit_has_conditions(build->unit)))
        return true;
    if (!macros->job)
        macros->job = program_macros_job(build, build->program->host.job);
    if (!module_is_ready(build, macros, LANE_KERNELS, compile))
        return false;
    // Where it fails, the host's compile says why.
    const CompileResult *result = macros->compiled->result;
    host_macros_take(build->unit, result->succeeded ? result->log : "");
    return true;
}

// Returns whether both halves are compiled, or one has failed.
static bool advance_split(Build *build, CompileService compile)
{
    ProgramBuild *program = build->program;
    if (!program->host.job)
        program->host.job = program_host_job(build, TOOL_HOST);
    bool host_done = module_is_ready(build, &program->host, LANE_PLAN, compile);
    if (host_done && !program->stubs) {
        program->stubs = program_stubs(program->host.compiled->result->library);
        name_instances(build);
    }
    if (!learn_host_macros(build, compile))
        return false;
    if (!build->kernels.job && (host_done || !build_has_template_kernels(build)))
        build->kernels.job = build_kernels_job(build);
    if (!build->kernels.job || !module_is_ready(build, &build->kernels, LANE_KERNELS, compile))
        return false;
    bool kernels_compiled = build->kernels.compiled->result->succeeded;
    if (kernels_compiled && !host_done)
        return false;
    g_ptr_array_set_size(program->split_findings, 0);
    read_log(build, &build->kernels, NULL, program->split_findings);
    if (kernels_compiled)
        read_log(build, &program->host, program->source_lines, program->split_findings);
    if (!findings_have_error(program->split_findings))
        warn_of_device_variables(build->unit, program->split_findings);
    return true;
}

// Returns whether the source is to be split anew, with less in the half that failed.
static bool split_again(Build *build)
{
    enum { MOST_SPLITS = 4 };
    ProgramBuild *program = build->program;
    if (program->splits == MOST_SPLITS ||
        !shed_declarations(build->unit, program->split_findings, !build->kernels.compiled->result->succeeded))
        return false;
    program->splits++;
    module_clear(&program->host);
    module_clear(&build->kernels);
    module_clear(&build->checked);
    g_array_set_size(program->source_lines, 0);
    g_clear_pointer(&program->stubs, g_ptr_array_unref);
    g_clear_pointer(&build->instances, g_strfreev);
    return true;
}

static Plan *pointee_plan(const Build *build)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    int count = 0;
    EACH (KernelInfo, kernel, build->report->kernels) {
        for (GStrv type = kernel->parameter_types; type && *type; type++) {
            g_autofree char *pointee = type_pointed_to(*type);
            if (pointee && !g_str_equal(pointee, "void") && !strpbrk(pointee, "(["))
                g_string_append_printf(lines, "//@ buffer %s warpbox_%d[1]\n", pointee, count++);
        }
    }
    return plan_parse(lines->str, lines->len);
}

// Without an answer, buffers of the program's own types show as bytes, which is no reason not to run.
static bool learn_types(Build *build, CompileService compile)
{
    if (!build->questions)
        build->questions = questions_new(build->program->pointees = pointee_plan(build), build->unit);
    const Generated *code = build->program->nvcc_reason ? NULL : questions_code(build->questions);
    if (code && !build->answers.job)
        build->answers.job = build_plan_job(build, code, true);
    if (code && !module_is_ready(build, &build->answers, LANE_KERNELS, compile))
        return false;
    build->facts = questions_answer(build->questions, code && build->answers.compiled->result->succeeded
                                                          ? build->answers.compiled->summary
                                                          : NULL);
    return true;
}

static bool conclude(Build *build, GPtrArray *findings, CompileService compile)
{
    Report *report = build->report;
    if (build->kernels.compiled && build->kernels.compiled->result->succeeded && !report->kernels->len)
        build_describe_limits(build);
    if (!findings_have_error(findings) && !learn_types(build, compile))
        return false;
    if (!findings_have_error(findings))
        program_check_needs(build, findings);
    if (!findings_have_error(findings))
        warn_of_host_slips(build->unit, findings);
    move_items(build->report->findings, findings);
    build_set_status(build);
    return true;
}

static void explain_slowness(const ProgramBuild *program, GPtrArray *findings)
{
    EACH (Finding, obstacle, program->split_findings) {
        if (finding_is_error(obstacle)) {
            finding_add(findings, SEVERITY_NOTE, "nvcc", obstacle->line,
                        "nvcc builds this file, which is slower, as warpbox could not split it: %s",
                        obstacle->message);
            return;
        }
    }
    finding_add(findings, SEVERITY_NOTE, "nvcc", 0, "nvcc builds this file, which is slower, as it uses %s.",
                program->nvcc_reason);
}

static bool advance_whole(Build *build, CompileService compile)
{
    ProgramBuild *program = build->program;
    g_autoptr(GPtrArray) findings = findings_new();
    if (!has_tool(TOOL_NVCC)) {
        finding_add(findings, SEVERITY_ERROR, "missing", 0,
                    "This program uses %s, which only nvcc can build, and there is none. Install the "
                    "CUDA toolkit's nvcc, and have it on PATH or under CUDA_HOME.",
                    program->nvcc_reason);
        return conclude(build, findings, compile);
    }
    if (!program->whole.job)
        program->whole.job = program_host_job(build, TOOL_NVCC);
    if (!module_is_ready(build, &program->whole, LANE_PLAN, compile))
        return false;
    read_log(build, &program->whole, NULL, findings);
    // Where nvcc fails too, the first account is as good, and has our advice in it.
    if (findings_have_error(findings) && findings_have_error(program->split_findings) &&
        ((Finding *)findings->pdata[0])->line == ((Finding *)program->split_findings->pdata[0])->line)
        return conclude(build, program->split_findings, compile);
    g_clear_pointer(&build->kernels.compiled, compiled_unref);
    build->kernels.compiled = compiled_ref(program->whole.compiled);
    build->report->built_by_nvcc = true;
    if (!findings_have_error(findings))
        explain_slowness(program, findings);
    return conclude(build, findings, compile);
}

bool program_advance(Build *build, CompileService compile)
{
    ProgramBuild *program = build->program;
    if (!has_tool(TOOL_HOST)) {
        finding_add(build->report->findings, SEVERITY_ERROR, "missing", 0,
                    "A program with main() needs a C++ compiler for its host code, and there "
                    "is no g++ on PATH. On Debian and Ubuntu: sudo apt-get install g++");
        build_set_status(build);
        return true;
    }
    if (!program->nvcc_reason && !program->host.job)
        program->nvcc_reason = host_needs_nvcc(build->unit);
    if (program->nvcc_reason)
        return advance_whole(build, compile);
    do {
        if (!advance_split(build, compile))
            return false;
    } while (split_again(build));
    if (findings_have_error(program->split_findings) && !is_surely_the_sources_fault(build) &&
        !repair_explains(build, program->split_findings) && has_tool(TOOL_NVCC)) {
        program->nvcc_reason = "what cannot be split";
        return advance_whole(build, compile);
    }
    if (!conclude(build, program->split_findings, compile))
        return false;
    // The screen will compile this again, so its headers are precompiled in the meantime.
    if (!build->request->once && program->host.compiled) {
        g_autoptr(CompileJob) header = program_host_job(build, TOOL_HOST_HEADER);
        g_autofree char *key = cache_key(header);
        Compiled *done = compile(LANE_BACKGROUND, header, key, false);
        g_clear_pointer(&done, compiled_unref);
    }
    return true;
}
