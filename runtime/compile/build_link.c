// Joins a plan to the compiled kernels: which one each launch means, and what it may reach.
#include "runtime/compile/build_state.h"
#include "runtime/compile/launch_check.h"
#include "runtime/compile/occupancy.h"
#include "runtime/compile/plan_code.h"
#include "runtime/compile/symbols.h"
#include "runtime/plan/routine_abi.h"
#include "runtime/source/signature.h"

enum { MAX_LIMITS = 256 };

// The symbol of the kernel that a launch's arguments chose; NULL for one that a macro wrote.
static const char *chosen_symbol(const Build *build, const Routine *routine)
{
    g_autofree char *caller = g_strdup_printf(ROUTINE_NAME_FORMAT, routine->index);
    const PtxSummary *summary = build->plan_module.compiled->summary;
    const char *callee = g_hash_table_lookup(summary->last_calls, caller);
    return callee && g_hash_table_contains(summary->packers, callee) ? callee : NULL;
}

static bool is_overloaded(const Unit *unit, const char *name)
{
    int definitions = 0;
    const GArray *all = unit_declarations(unit, name);
    for (guint i = 0; all && i < all->len && definitions < 2; i++) {
        const Declaration *kernel = g_array_index(all, Found, i).declaration;
        definitions += kernel->side == SIDE_KERNEL && kernel->body >= 0;
    }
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
    const char *symbol = chosen_symbol(build, routine);
    g_autofree char *signature = symbol ? symbol_signature(symbol) : NULL;
    return signature ? build_instance_name(build->unit, signature) : g_strdup(routine->kernel);
}

void build_name_instances(Build *build)
{
    build->instances = g_new0(char *, build->schedule->routines->len + 1);
    EACH (Routine, routine, build->schedule->routines)
        build->instances[routine->index] = routine->kernel ? instance_name(build, routine) : g_strdup("");
}

// From the signature of each kernel, and from the name that each instance was asked for by, to its index + 1.
static GHashTable *kernel_numbers(const Module *module)
{
    GHashTable *numbers = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *kernels = module->compiled->summary->kernels;
    for (guint i = kernels->len; i > 0; i--)
        g_hash_table_insert(numbers, ((KernelInfo *)kernels->pdata[i - 1])->signature, GUINT_TO_POINTER(i));
    for (int i = 0; module->job->names[i]; i++) {
        g_autofree char *signature = symbol_signature(module->compiled->result->lowered_names[i]);
        g_hash_table_insert(numbers, module->job->names[i], g_hash_table_lookup(numbers, signature));
    }
    return numbers;
}

static int find_kernel(const Build *build, GHashTable *numbers, const Routine *routine)
{
    const char *instance = build->instances[routine->index];
    const char *symbol = chosen_symbol(build, routine);
    if (!symbol && kernel_packs_itself(build->unit, routine->kernel))
        return -1; // the call reached another function of that name, which packs nothing
    bool was_asked_for = g_hash_table_contains(numbers, instance);
    g_autofree char *signature = symbol && !was_asked_for ? symbol_signature(symbol) : NULL;
    const char *name = was_asked_for ? instance : signature;
    return name ? GPOINTER_TO_INT(g_hash_table_lookup(numbers, name)) - 1 : -1;
}

void build_link(Build *build)
{
    g_autoptr(GHashTable) numbers = kernel_numbers(&build->kernels);
    EACH (Routine, routine, build->schedule->routines) {
        double kernel = routine->kernel ? find_kernel(build, numbers, routine) : -1;
        g_array_append_val(build->routine_kernels, kernel);
        if (routine->kernel && kernel < 0)
            finding_add(build->plan->findings, SEVERITY_ERROR, "compile", routine->step->line,
                        "With these arguments, %s is not a __global__ function whose body is written out. If "
                        "a macro writes this one, give it a name of its own.",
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
    Found found = from_symbol ? (Found){} : unit_find(unit, kernel->name, SIDE_KERNEL, SHAPE_FUNCTION);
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
            add_limits(build, (int)i, (Dim3){},
                       (Dim3){occupancy_best_block(build->architecture, report->kernels->pdata[i]), 1, 1}, 0);
}
