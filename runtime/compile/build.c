#include "runtime/compile/advice.h"
#include "runtime/compile/build_state.h"
#include "runtime/compile/plan_code.h"
#include "runtime/export/export.h"
#include "runtime/host/program.h"
#include "runtime/repair/trial.h"
#include "runtime/source/device_text.h"
#include "runtime/source/hidden_braces.h"
#include "runtime/source/launch_sites.h"
#include "runtime/source/macros.h"
#include "runtime/source/mistake.h"
#include "runtime/source/offer.h"
#include "runtime/source/overrides.h"
#include "runtime/source/redefine.h"

static void keep_plan_text(Build *build, const char *text)
{
    GString *lines = g_string_new(NULL);
    EACH (Step, step, build->plan->steps) {
        double line = step->line;
        g_array_append_val(build->plan_lines, line);
        g_string_append_c(g_string_append_len(lines, text + step->offset, (gssize)step->length), '\n');
    }
    build->plan_text = g_string_free(lines, FALSE);
}

// The lines on offer are nowhere in the source, so each is put down to the kernel that it is for.
static void take_offer(Build *build)
{
    const char *offer = build->report->offer;
    plan_free(build->plan);
    build->plan = plan_parse(offer, strlen(offer));
    build->is_offered = true;
    int line = 0;
    for (guint i = build->plan->steps->len; i-- > 0;) {
        Step *step = build->plan->steps->pdata[i];
        g_autofree char *name = kernel_base_name(step->name.text);
        Found kernel =
            step->kind == STEP_LAUNCH ? unit_find(build->unit, name, SIDE_KERNEL, SHAPE_FUNCTION) : (Found){};
        step->line = line = kernel.declaration ? kernel.outline->code[kernel.name].line : line;
        for (int part = 0; part < STEP_PART_COUNT; part++)
            step_part(step, part)->column = 0;
    }
}

static bool ends_with_its_line(const char *setting)
{
    g_autofree char *lines = g_strconcat("#define ", setting, "\n#", NULL);
    g_autoptr(GArray) tokens = lex_code(lines, strlen(lines));
    const Token *last = &g_array_index(tokens, Token, tokens->len - 2);
    return last->starts_directive && !last->text[1];
}

static void check_settings(Build *build, GStrv settings)
{
    for (GStrv setting = settings; *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        g_autofree char *word = g_regex_escape_string(name, -1);
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", word);
        bool is_macro = g_hash_table_contains(build->unit->vocabulary.macros, name);
        if (!ends_with_its_line(*setting))
            finding_add(build->report->findings, SEVERITY_ERROR, "usage", 0,
                        "--set %s: the value would take the next line with it. Close its comment or string, "
                        "or drop the backslash at its end.",
                        *setting);
        else if (!is_macro && unit_find(build->unit, name, SIDE_BOTH, SHAPE_DATA).declaration)
            finding_add(
                build->report->findings, SEVERITY_ERROR, "usage", 0,
                "--set %s: %s is a C++ constant, and only a let or a macro can be set. Make it `#define %s`.",
                *setting, name, name);
        else if (!unit_mentions(build->unit, name) && !g_regex_match_simple(pattern, build->plan_text, 0, 0))
            finding_add(build->report->findings, SEVERITY_ERROR, "usage", 0,
                        "--set %s: there is no let %s, and nothing uses a macro of that name.", *setting,
                        name);
    }
}

static void apply_settings(Build *build, GStrv settings)
{
    g_auto(GStrv) in_source = redefine_choose(build->unit, settings);
    g_autoptr(GStrvBuilder) overridden = g_strv_builder_new();
    for (GStrv setting = settings; *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        bool is_in_source = g_strv_contains((const char *const *)in_source, *setting);
        compile_options_set(&build->options, *setting, is_in_source);
        if (!is_in_source)
            g_strv_builder_add(overridden, name);
    }
    build->overridden = g_strv_builder_end(overridden);
    if (*in_source) {
        unit_free(build->unit);
        build->unit = unit_load_redefined(build->request, build->options.include_folders, in_source);
        build->unit->is_program = build->program != NULL;
    }
}

static GHashTable *names_in_options(const Build *build)
{
    GHashTable *names = names_new();
    EACH (char, option, build->options.language)
        names_add_text(names, option);
    return names;
}

// Its launches are changed in its text, where the sizes may use its own variables.
static void take_as_program(Build *build)
{
    build->program = program_build_new();
    build->report->is_program = true;
    move_items(build->report->findings, build->plan->findings); // slips in its options
    g_autofree char *original = build->request->source;
    build->request->source = launch_sites_override(build->request, build->report->findings);
    if (!g_str_equal(original, build->request->source)) {
        unit_free(build->unit);
        build->unit = unit_load(build->request, build->options.include_folders);
    }
    build->unit->is_program = true;
}

static void refuse_hidden_brace(Build *build, HiddenBrace hidden)
{
    g_autofree char *name = g_path_get_basename(hidden.file->path);
    finding_add(
        build->report->findings, SEVERITY_ERROR, "unsupported",
        hidden.file == build->unit->source ? hidden.token->line : 0,
        "Line %d of %s has %s, so warpbox cannot tell where this function ends. Write its braces out, "
        "once each.",
        hidden.token->line, name, hidden.cause);
}

static void export_if_asked(Build *build)
{
    if (build->request->action != ACTION_EXPORT || !(build->program || build->schedule))
        return;
    ExportInput input = {build->request, build->unit,     &build->options,        build->plan,
                         build->facts,   build->schedule, build->report->kernels, build->routine_kernels};
    build->report->exported = export_program(&input, build->report->findings);
    // A launch that would be refused is exported all the same: it may be just what is to be shown.
    if (build->schedule)
        build->report->exit_status = build->report->exported ? EXIT_CLEAN : EXIT_USAGE;
}

Build *build_new(Request *request)
{
    Build *build = g_new0(Build, 1);
    build->request = request;
    build->report = report_new();
    build->report->is_check = request->action == ACTION_CHECK;
    build->plan_lines = g_array_new(FALSE, FALSE, sizeof(double));
    build->routine_kernels = g_array_new(FALSE, FALSE, sizeof(double));
    // It goes into #line directives and logs, where these would mislead.
    build->source_name = g_strdelimit(g_path_get_basename(request->name), "\"\\\n\r()", '_');
    build->plan = plan_parse(request->source, strlen(request->source));
    bool has_own_plan = build->plan->has_lines;

    build->options = compile_options_read(build->plan, request, build->plan->findings);
    build->unit = unit_load(request, build->options.include_folders);
    HiddenBrace hidden = hidden_brace(build->unit);
    bool has_main = unit_find(build->unit, "main", SIDE_HOST, SHAPE_FUNCTION).declaration ||
                    (hidden.token && source_has_main(request->source, strlen(request->source)));
    if (!has_own_plan && has_main)
        take_as_program(build);
    else if (hidden.token)
        refuse_hidden_brace(build, hidden);
    else
        device_set_aside(build->unit->source, build->report->host_lines);
    move_items(build->report->findings, build->unit->notes);
    move_items(build->report->findings, build->plan->notes);
    if (!has_own_plan && !build->program && (build->report->offer = plan_offer(build->unit)))
        take_offer(build);
    keep_plan_text(build, build->is_offered ? build->report->offer : request->source);
    g_auto(GStrv) settings = build->program
                                 ? g_strdupv(request->settings ? request->settings : (char *[]){NULL})
                                 : plan_override(build->plan, request);
    check_settings(build, settings);
    apply_settings(build, settings);
    g_autoptr(GHashTable) in_options = names_in_options(build);
    build->definitions = macros_called(build->plan, build->unit, in_options);
    macros_expand(build->plan, build->definitions);
    build->wants_run = request->action == ACTION_RUN || request->action == ACTION_CHECK ||
                       (request->action == ACTION_LIVE && has_own_plan);
    if (!build->plan->findings->len)
        EACH (Step, step, build->plan->steps)
            if (step->kind == STEP_LAUNCH && build->plan->findings->len < MAX_MISTAKES)
                advise_on_kernel_name(step, build->unit, build->plan->findings);
    export_if_asked(build); // a whole program needs no compile for that
    return build;
}

void module_clear(Module *module)
{
    compile_job_free(module->job);
    g_free(module->key);
    g_clear_pointer(&module->compiled, compiled_unref);
    *module = (Module){};
}

void build_free(Build *build)
{
    module_clear(&build->answers);
    module_clear(&build->plan_module);
    module_clear(&build->kernels);
    module_clear(&build->instruments);
    module_clear(&build->disassembly);
    module_clear(&build->checked);
    g_clear_pointer(&build->code, generated_free);
    g_clear_pointer(&build->schedule, schedule_free);
    g_clear_pointer(&build->questions, questions_free);
    g_clear_pointer(&build->program, program_build_free);
    g_clear_pointer(&build->trial, build_free);
    g_clear_pointer(&build->repair, repair_free);
    facts_free(build->facts);
    g_strfreev(build->instances);
    g_strfreev(build->overridden);
    g_strfreev(build->definitions);
    g_array_unref(build->routine_kernels);
    g_array_unref(build->plan_lines);
    g_free(build->plan_text);
    plan_free(build->plan);
    compile_options_clear(&build->options);
    unit_free(build->unit);
    report_free(build->report);
    g_free(build->source_name);
    request_free(build->request);
    g_free(build);
}

const Request *build_request(const Build *build)
{
    return build->request;
}

const char *build_arch(const Build *build)
{
    return build->request->arch ? build->request->arch : build->options.arch;
}

bool build_is_on_cpu(const Build *build)
{
    return build->on_cpu;
}

Report *build_report(Build *build)
{
    return build->report;
}

bool module_is_ready(Build *build, Module *module, Lane lane, CompileService compile)
{
    if (!module->key) {
        module->key = cache_key(module->job);
        if (build->unit->has_unseen_includes) {
            g_autofree char *key = module->key;
            module->key = g_strdup_printf("%s-%" G_GINT64_FORMAT, key, g_get_monotonic_time());
        }
    }
    if (!module->compiled)
        module->compiled = compile(lane, module->job, module->key, !build->unit->has_unseen_includes);
    return module->compiled;
}

static void read_log(Build *build, const Module *module, const Generated *generated, GPtrArray *findings)
{
    const CompileResult *result = module->compiled->result;
    DiagnosticScene scene = {build->unit,     build->source_name, generated,
                             build->schedule, build->plan,        .options_line = build->options.line};
    if (!generated || !result->succeeded)
        diagnostics_read(result->log, result->succeeded, &scene, findings);
}

static GStrv macros_in_plan(const Build *build)
{
    g_autoptr(GHashTable) names = names_new();
    g_autoptr(GHashTable) in_options = names_in_options(build);
    EACH (Step, step, build->plan->steps) {
        const char *codes[] = {step->arguments.text, step->field.text,
                               step->value.expression ? NULL : step->value.text};
        for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
            names_add_text(names, codes[i] ? codes[i] : "");
    }
    g_autoptr(GStrvBuilder) macros = g_strv_builder_new();
    g_autofree char **all = (char **)g_hash_table_get_keys_as_array(names, NULL);
    for (GStrv name = all; *name; name++)
        if (build->unit->has_unseen_includes || g_hash_table_contains(in_options, *name) ||
            g_hash_table_contains(build->unit->vocabulary.macros, *name))
            g_strv_builder_add(macros, *name);
    return g_strv_builder_end(macros);
}

// An error on no line is the source's, and the plan's own errors then follow from it.
static void explain_brace_in_branch(const Build *build, GPtrArray *mistakes)
{
    int line = mistakes->len && !((Finding *)mistakes->pdata[0])->line
                   ? kernel_end_in_a_branch(build->unit->source)
                   : 0;
    if (!line)
        return;
    g_ptr_array_set_size(mistakes, 0);
    finding_add(mistakes, SEVERITY_ERROR, "unsupported", line,
                "This kernel ends inside an #if, which a plan cannot follow. Put one closing brace after the "
                "#endif.");
}

// Returns whether the plan's stages are over, well or badly.
static bool advance_plan(Build *build, CompileService compile)
{
    GPtrArray *mistakes = build->plan->findings;
    if (mistakes->len || build->instances)
        return true;
    if (!build->questions)
        build->questions = questions_new(build->plan, build->unit);
    if (!build->facts) {
        const Generated *questions = questions_code(build->questions);
        if (questions && !build->answers.job)
            build->answers.job = build_plan_job(build, questions, true);
        if (questions && !module_is_ready(build, &build->answers, LANE_PLAN, compile))
            return false;
        if (questions)
            read_log(build, &build->answers, questions, mistakes);
        if (mistakes->len)
            return true;
        build->facts =
            questions_answer(build->questions, questions ? build->answers.compiled->summary : NULL);
        build->facts->macros = macros_in_plan(build);
        build->facts->definitions = g_strdupv(build->definitions);
        build->facts->sm_count = build->architecture->sm_count;
        build->facts->on_gpu = !build->on_cpu || build->request->action == ACTION_EXPORT;
        if (!(build->schedule = schedule_new(build->plan, build->facts, mistakes)))
            return true;
        build->code = plan_code(build->schedule, build->unit);
        if (build->schedule->routines->len)
            build->plan_module.job = build_plan_job(build, build->code, false);
    }
    if (build->plan_module.job) {
        if (!module_is_ready(build, &build->plan_module, LANE_PLAN, compile))
            return false;
        read_log(build, &build->plan_module, build->code, mistakes);
        explain_brace_in_branch(build, mistakes);
    }
    if (!mistakes->len)
        build_name_instances(build);
    return true;
}

// Otherwise only the plan's own module can tell which instances of templates to make.
static bool launches_only_plain_kernels(const Build *build)
{
    EACH (Step, step, build->plan->steps)
        if (step->kind == STEP_LAUNCH && !kernel_packs_itself(build->unit, step->name.text))
            return false;
    return !build_has_template_kernels(build);
}

bool build_has_template_kernels(const Build *build)
{
    EACH (SourceFile, file, build->unit->files)
        EACH (Declaration, kernel, file->outline->declarations)
            if (kernel->side == SIDE_KERNEL &&
                (kernel->head != kernel->first || (kernel->body < 0 && !build->program)))
                return true;
    return false;
}

void build_set_status(Build *build)
{
    Report *report = build->report;
    EACH (Finding, finding, report->findings) {
        ExitStatus status = g_str_equal(finding->kind, "unsupported") ? EXIT_FINDING
                            : g_str_equal(finding->kind, "missing")   ? EXIT_MISSING
                                                                      : EXIT_USAGE;
        if (finding_is_error(finding))
            report->exit_status = MAX(report->exit_status, status);
    }
    build->wants_run = build->wants_run && report->exit_status == EXIT_CLEAN;
}

static void finish(Build *build)
{
    Report *report = build->report;
    read_log(build, &build->kernels, NULL, report->findings);
    bool compiled = build->kernels.compiled->result->succeeded;
    if (compiled && !build->plan->findings->len)
        build_link(build);
    bool needs_plan = build->wants_run || build->request->action == ACTION_EXPORT;
    bool is_sound = compiled && !build->plan->findings->len;
    // What is wrong in the source usually breaks the plan's code too, and the offer is only a guess.
    bool plan_mistakes_matter =
        (compiled || !build->questions) && (!build->is_offered || needs_plan || !build->questions);
    if (plan_mistakes_matter)
        move_items(build->report->findings, build->plan->findings);
    if (!is_sound)
        g_clear_pointer(&build->schedule, schedule_free);
    if (compiled && !build->plan->has_lines && needs_plan)
        finding_add(report->findings, SEVERITY_ERROR, "usage", 0,
                    "There is nothing to run: the source has no __global__ function and no //@ plan lines.");
    else if (compiled && build->is_offered && needs_plan)
        finding_add(report->findings, SEVERITY_NOTE, "plan", 0,
                    "The source has no plan lines, so those on offer are used.");
    build_set_status(build);
    if (compiled)
        build_describe_limits(build);
    export_if_asked(build);
}

static bool advance_optimised(Build *build, CompileService compile)
{
    if (findings_have_error(build->report->findings)) {
        build_set_status(build);
        return true;
    }
    if (build->program)
        return program_advance(build, compile);
    bool plan_done = advance_plan(build, compile);
    if (!build->kernels.job && (plan_done || launches_only_plain_kernels(build)))
        build->kernels.job = build_kernels_job(build);
    if (!build->kernels.job || !module_is_ready(build, &build->kernels, LANE_KERNELS, compile))
        return false;
    // Errors in the source need not wait for the plan's code, which would only repeat them.
    if (!plan_done && build->kernels.compiled->result->succeeded)
        return false;
    finish(build);
    return true;
}

static bool advance_source(Build *build, CompileService compile)
{
    build->is_optimised = build->is_optimised || advance_optimised(build, compile);
    if (build->request->action != ACTION_CHECK || !build->wants_run)
        return build->is_optimised && build_advance_extras(build, compile);
    // The checkers' compile goes on beside the other, as soon as its text is known.
    bool is_known =
        build->program && build->program->nvcc_reason ? build->program->whole.job : build->kernels.job;
    return is_known && build_advance_checked(build, compile) && build->is_optimised;
}

bool build_advance(Build *build, const Architecture *architecture, const char *arch, bool on_cpu,
                   CompileService compile)
{
    build->architecture = architecture;
    build->arch = arch;
    build->on_cpu = on_cpu;
    build->is_built = build->is_built || advance_source(build, compile);
    return build->is_built && repair_advance(build, compile);
}

const char *build_source_name(const Build *build)
{
    return build->source_name;
}
