// The text and options of a build's compiles, and the job for the worker that follows them.
#include "runtime/compile/build_state.h"
#include "runtime/host/program.h"
#include "runtime/results/poison.h"
#include "runtime/source/device_headers.h"
#include "runtime/source/device_text.h"
#include "runtime/source/predefined.h"
#include "runtime/source/reach.h"

#define BUILT_INS                                                                               \
    "#include <warpbox_builtins.h>\n#define " CONSTEXPR_MARK " __host__ __device__ constexpr\n" \
    "#define " CONSTEVAL_MARK " __host__ __device__ consteval\n"                                \
    "#define " INLINE_MARK " inline " UNUSED_MARK "\n"                                          \
    "#define " UNUSED_MARK " __attribute__((unused)) __device__\n"                              \
    "#define __WARPBOX__ 1\n#define __WARPBOX_GNUC__ " G_STRINGIFY(__GNUC__) "\n"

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
    g_autofree char *large_headers = device_prelude(build->unit, build->overridden);
    job->name = g_strdup(build->source_name);
    g_autofree char *standard = device_standard_includes(build->unit);
    g_autofree char *predefined = predefined_macros(build->unit);
    const char *from_host = build->unit->host_macros.prelude;
    job->prelude = g_strconcat(BUILT_INS, from_host ? from_host : "", predefined, build->unit->legacy_prelude,
                               standard, large_headers, NULL);
    job->precompile = large_headers && !build->request->once && !build->unit->has_unseen_includes;
    g_autofree char *target = g_strconcat("--gpu-architecture=", build->arch, NULL);
    g_strv_builder_add(options, target);
    // nvcc has the type without being asked.
    if ((unit_mentions(build->unit, "__int128") || unit_mentions(build->unit, "__int128_t") ||
         unit_mentions(build->unit, "__uint128_t") || unit_mentions(build->unit, "__SIZEOF_INT128__")) &&
        !g_ptr_array_find_with_equal_func(build->options.language, "--device-int128", g_str_equal, NULL))
        g_strv_builder_add(options, "--device-int128");
    for (GStrv folder = build->options.include_folders; *folder; folder++)
        g_strv_builder_add_many(options, "-I", *folder, NULL);
    if (build->unit->has_unseen_includes)
        g_strv_builder_add_many(options, "-I", build->request->folder, NULL);
    return job;
}

CompileJob *build_kernels_job(const Build *build)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    CompileJob *job = job_new(build, options);
    g_autoptr(GHashTable) reached = device_names_in_use(build->unit, build->instances);
    EACH (SourceFile, file, build->unit->files) {
        char *text = device_text(build->unit, file, build->overridden, reached);
        if (file == build->unit->source)
            job->source = text;
        else
            compile_job_add_header(job, file->path, text);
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

    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (GStrv instance = build->instances; instance && *instance; instance++)
        if (**instance && g_hash_table_add(named, *instance))
            g_strv_builder_add(names, *instance);
    job->names = g_strv_builder_end(names);
    return job;
}

// The header's own names are hidden from whatever -D defines.
static char *plan_include(const Build *build)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) macros = compile_options_macros(&build->options);
    for (GStrv name = macros; *name; name++)
        g_string_append_printf(text, "#undef %s\n", *name);
    g_string_append(text, "#include <warpbox_plan.cuh>\n");
    compile_options_write_macros(&build->options, text);
    return g_string_free(text, FALSE);
}

CompileJob *build_plan_job(const Build *build, const Generated *code, bool facts_only)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    CompileJob *job = job_new(build, options);
    g_autoptr(GHashTable) used = names_new();
    names_add_text(used, code->text->str);
    device_names_reached(build->unit, used);
    g_autofree char *include = plan_include(build);
    EACH (SourceFile, file, build->unit->files) {
        char *text = device_declarations(build->unit, file, build->overridden, used);
        if (file != build->unit->source) {
            compile_job_add_header(job, file->path, text);
            continue;
        }
        job->source = g_strconcat(facts_only ? "#define WARPBOX_FACTS_ONLY\n"
                                             : "#define WARPBOX_POISON " G_STRINGIFY(POISON) "\n",
                                  include, KERNELS_AS_FUNCTIONS, text, code->text->str, NULL);
        g_free(text);
    }
    // Our own code needs C++17, and with fast maths an expect would make the kernel's errors and pass.
    EACH (char, option, build->options.language)
        if (!name_is_any(option, "--std=c++11 --std=c++14"))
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
    Message *message = message_new("run", 0, &plan_job_type, &job);
    attach_module(message, code);
    attach_module(message, build->plan_module.compiled);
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
