#include "runtime/repair/trial.h"

static const Finding *first_error(const GPtrArray *findings)
{
    EACH (Finding, finding, findings)
        if (finding_is_error(finding))
            return finding;
    return NULL;
}

static const Repair *repair_of(Build *build)
{
    if (!build->repair && !build->is_trial)
        build->repair = repair_new(build->request->source);
    return build->repair;
}

bool repair_explains(Build *build, const GPtrArray *findings)
{
    const Finding *error = first_error(findings);
    g_autoptr(GPtrArray) losses = findings_new();
    repair_point_at_losses(build->request->source, losses);
    EACH (Finding, loss, losses)
        if (loss->line == error->line)
            return true;
    return repair_of(build) && repair_changes_line(build->repair, build->request->source, error->line);
}

static int error_count(const Report *report, const Finding *like)
{
    int count = 0;
    EACH (Finding, finding, report->findings)
        count += finding_is_error(finding) &&
                 (!like || (like->line == finding->line && g_str_equal(like->message, finding->message)));
    return count;
}

// Templates that nothing launches have no entry in the report.
static int kernel_count(const Build *build)
{
    int count = build->report->is_program;
    EACH (Declaration, declaration, build->unit->source->outline->declarations)
        count += declaration->side == SIDE_KERNEL;
    return count;
}

// Damage can make a kernel look like host code, which is set aside, and then "compiles".
static bool does_better(const Build *build)
{
    const Report *before = build->report, *after = build->trial->report;
    const Finding *error = first_error(before->findings);
    if (kernel_count(build->trial) != kernel_count(build))
        return kernel_count(build->trial) > kernel_count(build);
    return error && (error_count(after, NULL) < error_count(before, NULL) || !error_count(after, error));
}

static void adopt_trial(Build *build)
{
    Build *trial = g_steal_pointer(&build->trial), original = *build;
    *build = *trial;
    *trial = original;
    build->report->repaired = g_strdup(original.repair->text);
    finding_add(build->report->findings, SEVERITY_NOTE, "repaired", original.repair->line,
                "The text had %s. They were mended for this run, and the file is as it was.",
                original.repair->damage);
    build_free(trial);
}

static void offer_repair(Build *build)
{
    Report *report = build->report;
    bool is_usable = report->kernels->len && !findings_have_error(report->findings);
    g_autoptr(GPtrArray) own = findings_new();
    finding_add(own, is_usable ? SEVERITY_WARNING : SEVERITY_ERROR, "repaired", build->repair->line,
                "The text was damaged on its way here: it has %s. %s", build->repair->damage,
                build->request->once ? "--repair mends that." : "A repair is on offer under Results.");
    g_ptr_array_insert(report->findings, 0, g_ptr_array_steal_index(own, 0));
    report->repaired = g_strdup(build->repair->text);
    if (!is_usable)
        build_set_status(build);
}

bool repair_advance(Build *build, CompileService compile)
{
    bool fails = build->report->exit_status == EXIT_USAGE;
    // All of a program has been compiled, but elsewhere damage may lie in what was set aside.
    if (build->is_trial ||
        (!fails && (build->program || (build->report->kernels->len && !build->report->host_lines->len))))
        return true;
    if (!build->trial && repair_of(build)) {
        Request *request = record_copy(&request_type, build->request);
        g_free(request->source);
        request->source = g_strdup(build->repair->text);
        build->trial = build_new(request);
        build->trial->is_trial = true;
    }
    if (build->trial &&
        !build_advance(build->trial, build->architecture, build->arch, build->on_cpu, compile))
        return false;
    if (build->trial && does_better(build))
        (build->request->repair ? adopt_trial : offer_repair)(build);
    if (build->report->exit_status == EXIT_USAGE)
        repair_point_at_losses(build->report->repaired ? build->report->repaired : build->request->source,
                               build->report->findings);
    return true;
}
