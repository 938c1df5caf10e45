// Joins a plan to the compiled kernels: which one each launch means, and what it may reach.
#include "runtime/compile/build_state.h"
#include "runtime/compile/launch_check.h"
#include "runtime/compile/occupancy.h"
#include "runtime/compile/plan_code.h"
#include "runtime/compile/symbols.h"
#include "runtime/plan/routine_abi.h"
#include "runtime/source/signature.h"

enum { MAX_LIMITS = 256 };

// The signature of the kernel that a launch's arguments chose; NULL for one that a macro wrote.
static char *chosen_signature(const Build *build, const Routine *routine)
{
    g_autofree char *name = kernel_base_name(routine->kernel);
    const Declaration *kernel = unit_find(build->unit, name, SIDE_KERNEL, SHAPE_FUNCTION).declaration;
    g_autofree char *symbol = g_strdup_printf(ROUTINE_NAME_FORMAT, routine->index);
    const char *callee = g_hash_table_lookup(build->plan_module.compiled->summary->last_calls, symbol);
    return kernel && kernel->body >= 0 && callee ? symbol_signature(callee) : NULL;
}

static bool is_overloaded(const Unit *unit, const char *name)
{
    int definitions = 0;
    EACH (SourceFile, file, unit->files)
        EACH (Declaration, kernel, file->outline->declarations)
            definitions += kernel->side == SIDE_KERNEL && kernel->body >= 0 && kernel->name >= 0 &&
                           token_is(&file->outline->code[kernel->name], name);
    return definitions > 1;
}

char *build_instance_name(const Unit *unit, const char *signature)
{
    g_autofree char *name = signature_name(signature);
    g_autofree char *base = kernel_base_name(name);
    if (!g_str_has_suffix(name, ">"))
        return g_strdup("");
    // A function as a template argument is demangled with its types: `&(float f<float>(float))`.
    g_autoptr(GRegex) function =
        g_regex_new("&\\((?:[\\w: *]+ )?([\\w:]+(?:<[^()]*>)?)\\([^()]*\\)\\)", G_REGEX_RAW, 0, NULL);
    g_autofree char *written = g_regex_replace(function, name, -1, 0, "&\\1", 0, NULL);
    return is_overloaded(unit, base) ? g_strdup_printf("(void (*)%s)%s", signature + strlen(name), written)
                                     : g_steal_pointer(&written);
}

static char *instance_name(const Build *build, const Routine *routine)
{
    g_autofree char *signature = chosen_signature(build, routine);
    return signature ? build_instance_name(build->unit, signature) : g_strdup(routine->kernel);
}

void build_name_instances(Build *build)
{
    build->instances = g_new0(char *, build->schedule->routines->len + 1);
    EACH (Routine, routine, build->schedule->routines)
        build->instances[routine->index] = routine->kernel ? instance_name(build, routine) : g_strdup("");
}

static int find_kernel(const Build *build, const Routine *routine)
{
    const Compiled *compiled = build->kernels.compiled;
    const char *lowered = NULL;
    for (int i = 0; build->kernels.job->names[i]; i++)
        if (g_str_equal(build->kernels.job->names[i], build->instances[routine->index]))
            lowered = compiled->result->lowered_names[i];
    g_autofree char *signature = lowered ? symbol_signature(lowered) : chosen_signature(build, routine);
    for (guint i = 0; i < compiled->summary->kernels->len; i++)
        if (g_strcmp0(((KernelInfo *)compiled->summary->kernels->pdata[i])->signature, signature) == 0)
            return (int)i;
    return -1;
}

void build_link(Build *build)
{
    EACH (Routine, routine, build->schedule->routines) {
        double kernel = routine->kernel ? find_kernel(build, routine) : -1;
        g_array_append_val(build->routine_kernels, kernel);
        if (routine->kernel && kernel < 0)
            finding_add(build->plan->findings, SEVERITY_ERROR, "compile", routine->step->line,
                        "With these arguments, %s is not a __global__ function that has a body.",
                        routine->kernel);
    }
    EACH (Variable, variable, build->facts->variables) {
        const PtxVariable *found =
            ptx_variable_named(build->kernels.compiled->summary, variable->qualified_name);
        if (found)
            variable->symbol = g_strdup(found->symbol);
        else
            finding_add(build->plan->findings, SEVERITY_ERROR, "compile", variable->line,
                        "The compiler left `%s` out, so the plan cannot use it: no kernel does.",
                        variable->name);
    }
}

static Limits *add_limits(Build *build, int kernel, Dim3 grid, Dim3 block, int64_t shared)
{
    Limits *limits =
        occupancy_limits(build->architecture, build->report->kernels->pdata[kernel], grid, block, shared);
    limits->kernel = kernel;
    g_ptr_array_add(build->report->limits, limits);
    return limits;
}

// Each launch line stands once for each kernel that it launches, with its first sizes.
static void describe_launches(Build *build, bool *launched)
{
    Report *report = build->report;
    // A run gives these findings itself, and sizes that we only guessed deserve none.
    const Request *request = build->request;
    bool checks =
        !build->wants_run && (!build->is_offered || request->grid || request->block || request->shared);
    g_autofree bool *described = g_new0(bool, build->schedule->routines->len + 1);
    g_autofree bool *refused = g_new0(bool, build->schedule->routines->len + 1);
    for (guint i = 0; i < build->schedule->actions->len; i++) {
        const Action *action = &g_array_index(build->schedule->actions, Action, i);
        if (action->step->kind != STEP_LAUNCH)
            continue;
        int routine = action->routine->index,
            kernel = (int)g_array_index(build->routine_kernels, double, routine);
        const char *stream =
            ((PlanStream *)build->schedule->streams->pdata[MAX(action->stream, DEFAULT_STREAM)])->name;
        LaunchShape shape = {report->kernels->pdata[kernel], action->step->line, action->grid, action->block,
                             .shared = action->shared};
        shape.cooperative = shape.kernel->cooperative;
        if (checks && !refused[routine] &&
            (refused[routine] = launch_check(build->architecture, &shape, report->findings)))
            report->exit_status = MAX(report->exit_status, EXIT_FINDING);
        if (described[routine])
            continue;
        described[routine] = launched[kernel] = true;
        if (!build->wants_run)
            g_ptr_array_add(report->launches, launch_describe(build->architecture, &shape, stream));
        if (report->limits->len < MAX_LIMITS) {
            Limits *limits = add_limits(build, kernel, action->grid, action->block, action->shared);
            limits->line = shape.line;
            limits->stream = g_strdup(stream);
        }
    }
}

// An extern "C" kernel's symbol does not spell them, so there the source must.
static GStrv parameter_types(const Unit *unit, const KernelInfo *kernel)
{
    GStrv from_symbol = signature_parameter_types(kernel->signature);
    Found found = from_symbol ? (Found){0} : unit_find(unit, kernel->name, SIDE_KERNEL, SHAPE_FUNCTION);
    if (!found.declaration)
        return from_symbol;
    g_autoptr(GArray) parameters = signature_parameters(found.outline, found.declaration);
    GStrv types = g_new0(char *, parameters->len + 1);
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        types[i] = outline_text(found.outline, parameter->first,
                                parameter->name < 0 ? parameter->name_goes : parameter->name,
                                "const volatile __restrict__");
    }
    return types;
}

void build_describe_limits(Build *build)
{
    Report *report = build->report;
    EACH (KernelInfo, compiled, build->kernels.compiled->summary->kernels) {
        KernelInfo *kernel = record_copy(&kernel_info_type, compiled);
        kernel->max_threads_per_block = occupancy_largest_block(build->architecture, kernel);
        kernel->parameter_types = parameter_types(build->unit, kernel);
        g_ptr_array_add(report->kernels, kernel);
    }
    g_autofree bool *launched = g_new0(bool, report->kernels->len + 1);
    if (build->schedule) {
        describe_launches(build, launched);
        EACH (LetValue, let, build->schedule->lets)
            if (!build->is_offered)
                g_ptr_array_add(report->lets, record_copy(&let_value_type, let));
    }
    for (guint i = 0; i < report->kernels->len && report->limits->len < MAX_LIMITS; i++)
        if (!launched[i])
            add_limits(build, (int)i, (Dim3){0},
                       (Dim3){occupancy_best_block(build->architecture, report->kernels->pdata[i]), 1, 1}, 0);
}
