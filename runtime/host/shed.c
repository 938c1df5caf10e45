#include "runtime/host/shed.h"

#include "runtime/report/finding.h"

static bool has_error_within(const Outline *outline, const Declaration *declaration,
                             const GPtrArray *findings)
{
    EACH (Finding, finding, findings)
        if (finding_is_error(finding) && finding->line >= outline->code[declaration->first].line &&
            finding->line <= outline->code[declaration->last].line)
            return true;
    return false;
}

static bool half_mentions(const Outline *outline, const Token *name_token, bool is_device)
{
    g_autofree char *name = token_dup(name_token);
    EACH (Declaration, user, outline->declarations) {
        // A kernel's stub has its parameters.
        int end = !is_device && user->side == SIDE_KERNEL && user->body >= 0 ? user->body : user->last;
        if ((user->side == SIDE_KERNEL || user->side == (is_device ? SIDE_DEVICE : SIDE_HOST)) &&
            outline_find(outline, user->first, end, name) >= 0)
            return true;
    }
    return false;
}

static bool is_needed(const Outline *outline, const Declaration *declaration, bool by_device)
{
    if (by_device &&
        outline_find(outline, declaration->first, declaration->last, "__device__ __global__") >= 0)
        return true;
    g_autoptr(GArray) names = outline_declared_names(outline, declaration);
    if (declaration->name >= 0)
        g_array_append_vals(names, &declaration->name, 1);
    for (guint i = 0; i < names->len; i++)
        if (half_mentions(outline, &outline->code[g_array_index(names, int, i)], by_device))
            return true;
    return false;
}

bool shed_declarations(Unit *unit, const GPtrArray *findings, bool from_device)
{
    const Outline *outline = unit->source->outline;
    bool any_went = false;
    EACH (Declaration, declaration, outline->declarations) {
        // What a macro declares is not known, but one with __device__ alone in it is hardly for the host.
        int flags =
            GPOINTER_TO_INT(token_lookup(unit->vocabulary.macros, &outline->code[declaration->first]));
        bool may_go =
            declaration->shape == SHAPE_MACRO
                ? !from_device && (flags & (MACRO_DEVICE | MACRO_HOST | MACRO_KERNEL)) == MACRO_DEVICE
                : declaration->shape != SHAPE_UNKNOWN;
        bool is_shared = (declaration->side == SIDE_BOTH || declaration->side == SIDE_CONSTEXPR) &&
                         !declaration->is_device_only && may_go;
        if (!is_shared || !has_error_within(outline, declaration, findings) ||
            is_needed(outline, declaration, from_device))
            continue;
        if (from_device)
            declaration->side = SIDE_HOST;
        else
            declaration->is_device_only = true;
        any_went = true;
    }
    return any_went;
}
