#include "runtime/source/needs_nvcc.h"

#include "runtime/source/hidden_braces.h"

static bool is_in_device_code(const GPtrArray *declarations, int at)
{
    EACH (Declaration, declaration, declarations)
        if (declaration->first <= at && at <= declaration->last)
            return declaration->side == SIDE_KERNEL || declaration->side == SIDE_DEVICE ||
                   is_in_device_code(declaration->members, at);
    return false;
}

static bool has_body(const Outline *outline, int at)
{
    while (at < outline->count && !token_is_any(&outline->code[at], "{ ; )"))
        at = outline_step(outline, at);
    return token_is(&outline->code[at], "{");
}

// Such a kernel gets no stub, so a body that g++ can compile would run on the host.
static const char *kernel_without_stub(const Unit *unit, const SourceFile *file)
{
    const Outline *outline = file->outline;
    EACH (Declaration, declaration, outline->declarations) {
        for (int at = declaration->first; at <= declaration->last; at++) {
            const Token *token = &outline->code[at];
            int flags = GPOINTER_TO_INT(token_lookup(unit->vocabulary.macros, token));
            if (!(flags & MACRO_KERNEL) && !token_is(token, "__global__"))
                continue;
            if (flags & MACRO_BRACES ||
                (declaration->shape == SHAPE_MACRO && at > declaration->head && has_body(outline, at)))
                return "a kernel that a macro defines";
            if (file->is_verbatim && has_body(outline, at))
                return "a kernel in a library's header";
        }
    }
    return NULL;
}

static const char *needs_nvcc(const Unit *unit, const SourceFile *file)
{
    const Outline *outline = file->outline;
    for (int at = 0; at < outline->count; at++) {
        const Token *token = &outline->code[at];
        if (token_is(token, "thrust") && token_is_any(token + 1, ":: ;"))
            return "Thrust";
        if (token_is(token, "cub") && token_is(token + 1, "::") &&
            strncmp(token[2].text, "Device", strlen("Device")) == 0)
            return "CUB's device-wide algorithms";
        if (token_is(token, "]") && token_is_any(token + 1, "__device__ __host__") &&
            token_is_any(token + 2, "( { __device__ __host__") &&
            !is_in_device_code(outline->declarations, at))
            return "a __device__ lambda in host code";
        // Its text would be ours, not the user's.
        if (token_is(token + 1, "(") &&
            GPOINTER_TO_INT(token_lookup(unit->vocabulary.macros, token)) & MACRO_QUOTES &&
            outline_find(outline, at, outline->partner[at + 1], "<<<") >= 0)
            return "a launch that a macro turns into a string";
    }
    return kernel_without_stub(unit, file);
}

const char *host_needs_nvcc(const Unit *unit)
{
    const char *reason = hidden_brace(unit).cause;
    EACH (SourceFile, file, unit->files)
        reason = reason ? reason : needs_nvcc(unit, file);
    return reason;
}
