#include "runtime/source/overrides.h"

static void replace(Plan *plan, const Step *step, Part *part, const char *option, const char *text)
{
    g_autofree char *mistake = plan_replace(step, part, text);
    if (mistake)
        finding_add(plan->findings, SEVERITY_ERROR, "usage", 0, "%s %s: %s", option, text, mistake);
}

char *size_as_code(const char *text)
{
    bool crossed = g_regex_match_simple("^[1-9]\\d*(x\\d+){1,2}$", text, 0, 0);
    bool listed = strchr(text, ',') && !strchr(text, '(');
    char *size = crossed || listed ? g_strdup_printf("dim3(%s)", text) : g_strdup(text);
    return crossed ? g_strdelimit(size, "x", ',') : size;
}

static void replace_size(Plan *plan, const Step *step, Part *part, const char *option, const char *text)
{
    g_autofree char *size = size_as_code(text);
    replace(plan, step, part, option, size);
}

// A stream that only --stream names is made for it.
static void ensure_stream(Plan *plan, const char *name)
{
    if (!g_regex_match_simple("^[A-Za-z_]\\w*$", name, 0, 0) || g_str_equal(name, "default"))
        return;
    EACH (Step, step, plan->steps)
        if (step->kind == STEP_STREAM && g_str_equal(step->name.text, name))
            return;
    EACH (Step, step, plan->steps)
        step->partner++;
    Step *stream = g_new0(Step, 1);
    *stream = (Step){.kind = STEP_STREAM, .name.text = g_strdup(name)};
    g_ptr_array_insert(plan->steps, 0, stream);
}

static void override_launches(Plan *plan, const Request *request)
{
    bool changed = false;
    EACH (Step, step, plan->steps) {
        if (step->kind != STEP_LAUNCH || (request->line && request->line != step->line) ||
            plan->findings->len)
            continue;
        changed = true;
        if (request->grid)
            replace_size(plan, step, &step->grid, "--grid", request->grid);
        if (request->block)
            replace_size(plan, step, &step->block, "--block", request->block);
        if (request->shared)
            replace(plan, step, &step->shared, "--shared", request->shared);
        if (request->stream)
            replace(plan, step, &step->stream, "--stream", request->stream);
    }
    if (changed && request->stream)
        ensure_stream(plan, request->stream);
    if (!changed && request->line && !plan->findings->len)
        finding_add(plan->findings, SEVERITY_ERROR, "usage", 0, "--line %d: that line is not a `//@ launch`.",
                    request->line);
}

GStrv plan_override(Plan *plan, const Request *request)
{
    override_launches(plan, request);
    g_autoptr(GStrvBuilder) macros = g_strv_builder_new();
    for (GStrv setting = request->settings; setting && *setting; setting++) {
        g_auto(GStrv) sides = g_strsplit(*setting, "=", 2);
        bool is_let = false;
        EACH (Step, step, plan->steps) {
            if (step->kind == STEP_LET && sides[0] && sides[1] && g_str_equal(step->name.text, sides[0])) {
                g_autofree char *option = g_strdup_printf("--set %s to", sides[0]);
                replace(plan, step, &step->value, option, sides[1]);
                is_let = true;
            }
        }
        if (!is_let)
            g_strv_builder_add(macros, *setting);
    }
    return g_strv_builder_end(macros);
}
