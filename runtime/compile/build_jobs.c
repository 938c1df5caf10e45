// The text and options of a build's compiles, and the job for the worker that follows them.
#include "runtime/compile/build_state.h"
#include "runtime/host/program.h"
#include "runtime/results/poison.h"
#include "runtime/source/device_text.h"

#define BUILT_INS "#include <warpbox_builtins.h>\n#define " CONSTEXPR_MARK " __host__ __device__ constexpr\n"

// In the plan's modules a kernel is a function that packs its parameters. It stays a call of its own in
// the PTX, whose name tells which overload or instance the arguments chose.
#define KERNELS_AS_FUNCTIONS                                                       \
    "#undef __global__\n#define __global__ __device__ __attribute__((noinline))\n" \
    "#undef __launch_bounds__\n#define __launch_bounds__(...)\n"                   \
    "#undef __maxnreg__\n#define __maxnreg__(...)\n"                               \
    "#undef __cluster_dims__\n#define __cluster_dims__(...)\n"                     \
    "#undef __grid_constant__\n#define __grid_constant__\n"

static CompileJob *job_new(const Build *build, GStrvBuilder *options)
{
    CompileJob *job = compile_job_new();
    g_autofree char *large_headers = device_prelude(build->unit->source, build->overridden);
    job->name = g_strdup(build->source_name);
    job->prelude = g_strconcat(BUILT_INS, build->unit->legacy_prelude ? build->unit->legacy_prelude : "",
                               large_headers, NULL);
    job->precompile = large_headers && !build->request->once;
    g_autofree char *target = g_strconcat("--gpu-architecture=", build->arch, NULL);
    g_strv_builder_add(options, target);
    for (GStrv folder = build->options.include_folders; *folder; folder++)
        g_strv_builder_add_many(options, "-I", *folder, NULL);
    if (build->unit->has_unseen_includes)
        g_strv_builder_add_many(options, "-I", build->request->folder, NULL);
    return job;
}

static void add_header(CompileJob *job, const SourceFile *file, char *text)
{
    Header *header = header_new();
    *header = (Header){g_strdup(file->path), text};
    g_ptr_array_add(job->headers, header);
}

CompileJob *build_kernels_job(const Build *build)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    CompileJob *job = job_new(build, options);
    EACH (SourceFile, file, build->unit->files) {
        if (file == build->unit->source)
            job->source = device_text(file, build->overridden);
        else
            add_header(job, file, device_text(file, build->overridden));
    }
    EACH (char, option, build->options.language)
        g_strv_builder_add(options, option);
    bool debugs = false;
    EACH (char, option, build->options.kernels) {
        g_strv_builder_add(options, option);
        debugs = debugs || g_str_equal(option, "--device-debug");
    }
    g_strv_builder_add_many(options, "--ptxas-options=-v", debugs ? NULL : "--generate-line-info", NULL);
    job->options = g_strv_builder_end(options);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (GStrv instance = build->instances; instance && *instance; instance++)
        if (**instance && !g_ptr_array_find_with_equal_func(names, *instance, g_str_equal, NULL))
            g_ptr_array_add(names, *instance);
    g_ptr_array_add(names, NULL);
    job->names = g_strdupv((GStrv)names->pdata);
    return job;
}

CompileJob *build_plan_job(const Build *build, const Generated *code, bool facts_only)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    CompileJob *job = job_new(build, options);
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Lexer lexer = lexer_start(code->text->str, code->text->len);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_NAME)
            g_hash_table_add(used, token_dup(&token));
    device_names_reached(build->unit, used);
    EACH (SourceFile, file, build->unit->files) {
        char *text = device_declarations(file, build->overridden, used);
        if (file != build->unit->source) {
            add_header(job, file, text);
            continue;
        }
        job->source = g_strconcat(
            facts_only ? "#define WARPBOX_FACTS_ONLY\n" : "#define WARPBOX_POISON " G_STRINGIFY(POISON) "\n",
            "#include <warpbox_plan.cuh>\n" KERNELS_AS_FUNCTIONS, text, code->text->str, NULL);
        g_free(text);
    }
    // Our own code needs C++17, and with fast maths an expect would make the kernel's errors and pass.
    EACH (char, option, build->options.language)
        if (!g_pattern_match_simple("--std=c++0?", option) && !g_str_equal(option, "--std=c++11") &&
            !g_str_equal(option, "--std=c++14"))
            g_strv_builder_add(options, option);
    g_strv_builder_add(options, "--disable-warnings");
    job->options = g_strv_builder_end(options);
    return job;
}

static GStrv mirrored_variables(const Build *build)
{
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    if (build->plan_module.compiled) {
        EACH (PtxVariable, copy, build->plan_module.compiled->summary->variables) {
            const PtxVariable *original = ptx_variable_named(build->kernels.compiled->summary, copy->name);
            // A table of functions must keep pointing into its own module.
            if (copy->is_used && original && !copy->holds_addresses &&
                !g_str_has_prefix(copy->symbol, "__cudart"))
                g_strv_builder_add_many(pairs, original->symbol, copy->symbol, NULL);
        }
    }
    return g_strv_builder_end(pairs);
}

static void attach_module(Message *message, const Compiled *compiled)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    message_attach(message, compiled ? compiled->result->cubin : nothing);
    message_attach(message, compiled ? compiled->result->ptx : nothing);
}

static Message *plan_job_message(const Build *build, const Compiled *code, int store_half,
                                 const GPtrArray *previous)
{
    Message *message = message_new("run", 0, NULL, NULL);
    g_auto(GStrv) mirrored = mirrored_variables(build);
    // Only borrowed, to be written out.
    PlanJob job = {.request = *build->request,
                   .lines = build->plan_lines,
                   .facts = *build->facts,
                   .kernels = build->report->kernels,
                   .routine_kernels = build->routine_kernels,
                   .mirrored = mirrored,
                   .store_half = store_half,
                   .previous = (GPtrArray *)previous};
    job.request.source = build->plan_text;
    job.module_key = build->kernels.compiled->summary->variables->len ? NULL : build->kernels.key;
    job.plan_module_key = build->plan_module.key; // its variables are only copies
    attach_module(message, code);
    attach_module(message, build->plan_module.compiled);
    json_object_set_new(message->body, "data", record_to_wire(&plan_job_type, &job));
    return message;
}

Message *build_job(const Build *build, bool for_checkers, int store_half, const GPtrArray *previous,
                   bool *reusable)
{
    if (!build->wants_run)
        return NULL;
    // What one run leaves on the device's heap would be missing from the next.
    *reusable = !build->program && !for_checkers && !build->kernels.compiled->summary->uses_heap;
    Message *message = (build->program ? program_job_message : plan_job_message)(
        build, build_code(build, for_checkers), store_half, previous);
    build_attach_instruments(build, message);
    return message;
}
