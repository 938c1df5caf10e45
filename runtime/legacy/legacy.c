#include "runtime/legacy/legacy.h"

#include "runtime/embedded.h"

static const char *own_text(const char *name)
{
    g_autofree char *path = g_strconcat("runtime/legacy/include/", name, NULL);
    return embedded_text(path);
}

#define CUTIL_NOTE                                                                                      \
    "cutil left the SDK with CUDA 5, so a small header of warpbox's stands in. Its checks vanished in " \
    "release builds; these are always on. Today, test each call's cudaError_t in a macro of your own."
#define SAMPLES_NOTE                                                                                        \
    "This header is part of NVIDIA's cuda-samples, not of the toolkit, so a small one of warpbox's stands " \
    "in. For nvcc, give the samples' Common folder with -I."
#define BOOK_NOTE                                                                                           \
    "This header comes with a book's code, so a small one of warpbox's stands in. Today, test each call's " \
    "cudaError_t in a macro of your own."

StandIn legacy_header(const char *name)
{
    static const struct {
        const char *pattern, *file, *note;
    } headers[] = {
        {"(cutil|helper)_math\\.h", "helper_math.h", SAMPLES_NOTE},
        {"cutil(_inline(_runtime)?)?\\.h", "cutil.h", CUTIL_NOTE},
        {"helper_cuda\\.h", "helper_cuda.h", SAMPLES_NOTE},
        {"helper_(functions|timer|string)\\.h", "helper_functions.h", SAMPLES_NOTE},
        {"book\\.h", "book.h", BOOK_NOTE},
        {"\\.\\./common/common\\.h", "common.h", BOOK_NOTE},
        {"(stdafx|pch|conio|tchar)\\.h", "conio.h",
         "This header belongs to Visual Studio, so a small one of warpbox's stands in. Elsewhere, leave it "
         "out."},
    };
    for (size_t i = 0; strstr(name, ".h") && i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *pattern = g_strconcat("(^|/)", headers[i].pattern, "$", NULL);
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0))
            return (StandIn){headers[i].file, own_text(headers[i].file), headers[i].note};
    }
    return (StandIn){};
}

typedef enum { OLD_CALL, OLD_WARP_CALL, OLD_FIELD, OLD_FORM, OLD_TEXTURE } OldKind;

typedef struct {
    const char *name, *today;
    OldKind kind;
} OldName;

static const OldName old_names[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize", OLD_CALL},
    {"cudaThreadExit", "cudaDeviceReset", OLD_CALL},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit", OLD_CALL},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit", OLD_CALL},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig", OLD_CALL},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig", OLD_CALL},
    {"__shfl", NULL, OLD_WARP_CALL},
    {"__shfl_up", NULL, OLD_WARP_CALL},
    {"__shfl_down", NULL, OLD_WARP_CALL},
    {"__shfl_xor", NULL, OLD_WARP_CALL},
    {"__ballot", NULL, OLD_WARP_CALL},
    {"__any", NULL, OLD_WARP_CALL},
    {"__all", NULL, OLD_WARP_CALL},
    {"clockRate", "ClockRate", OLD_FIELD},
    {"memoryClockRate", "MemoryClockRate", OLD_FIELD},
    {"computeMode", "ComputeMode", OLD_FIELD},
    {"deviceOverlap", "GpuOverlap", OLD_FIELD},
    {"kernelExecTimeoutEnabled", "KernelExecTimeout", OLD_FIELD},
    {"maxTexture1DLinear", "MaxTexture1DLinearWidth", OLD_FIELD},
    {"singleToDoublePrecisionPerfRatio", "SingleToDoublePrecisionPerfRatio", OLD_FIELD},
    {"cooperativeMultiDeviceLaunch", "CooperativeLaunch", OLD_FIELD},
    {"cudaMemPrefetchAsync", NULL, OLD_FORM},
    {"cudaMemAdvise", NULL, OLD_FORM},
    {"warpbox_texture", NULL, OLD_TEXTURE},
};

static const OldName *old_name(const Token *token)
{
    for (size_t i = 0; token->kind == TOKEN_NAME && token->length >= 5 && i < G_N_ELEMENTS(old_names); i++)
        if (token_is(token, old_names[i].name))
            return &old_names[i];
    return NULL;
}

// A warp call may have the user's overloads beside ours, as for doubles before CUDA 9.
static bool needs_help(const Unit *unit, const OldName *old)
{
    if (g_hash_table_contains(unit->vocabulary.macros, old->name))
        return false;
    switch (old->kind) {
    case OLD_FIELD: return unit_mentions(unit, "cudaDeviceProp");
    case OLD_FORM:
        return !unit_mentions(unit, "cudaMemLocation") && !unit_mentions(unit, "cudaMemLocationTypeDevice") &&
               !unit_mentions(unit, "cudaMemLocationTypeHost");
    case OLD_CALL: return !unit_find(unit, old->name, SIDE_HOST, SHAPE_FUNCTION).declaration;
    default: return true;
    }
}

typedef struct {
    GString *renames, *switches; // macros for old names, and for the parts of old_cuda.h
    bool has_warp_calls;
} Help;

static void help_with(const OldName *old, int line, Help *help, GPtrArray *notes)
{
    switch (old->kind) {
    case OLD_CALL:
        g_string_append_printf(help->renames, "#define %s %s\n", old->name, old->today);
        finding_add(notes, SEVERITY_NOTE, "legacy", line, "%s is gone from CUDA 13. Today it is %s.",
                    old->name, old->today);
        break;
    case OLD_WARP_CALL:
        g_string_append_printf(help->renames, "#define %s warpbox%s\n", old->name, old->name + 1);
        help->has_warp_calls = true;
        finding_add(notes, SEVERITY_NOTE, "legacy", line,
                    "%s does not compile for sm_70 and later, so it runs as %s_sync over the active lanes. "
                    "Today, name the lanes: %s_sync(0xffffffff, ...).",
                    old->name, old->name, old->name);
        break;
    case OLD_FIELD:
        g_string_append(help->switches, "#define WARPBOX_OLD_FIELDS\n");
        finding_add(
            notes, SEVERITY_NOTE, "legacy", line,
            "%s is gone from CUDA 13's cudaDeviceProp. Today, ask cudaDeviceGetAttribute for cudaDevAttr%s.",
            old->name, old->today);
        break;
    case OLD_FORM:
        g_string_append(help->switches, "#define WARPBOX_OLD_FORMS\n");
        finding_add(notes, SEVERITY_NOTE, "legacy", line,
                    "From CUDA 13 on, %s takes a cudaMemLocation in place of a device's number.", old->name);
        break;
    case OLD_TEXTURE: g_string_append(help->switches, "#define WARPBOX_OLD_TEXTURES\n"); break;
    }
}

void legacy_provide(Unit *unit)
{
    g_autoptr(GString) renames = g_string_new(NULL), switches = g_string_new(NULL);
    Help help = {renames, switches, false};
    bool seen[G_N_ELEMENTS(old_names)] = {};
    // The source comes last, and its lines are the ones to name.
    for (guint i = unit->files->len; i-- > 0;) {
        const SourceFile *file = unit->files->pdata[i];
        const Token *first = (Token *)file->outline->tokens->data;
        for (const Token *token = first; token->kind != TOKEN_END; token++) {
            const OldName *old = old_name(token);
            if (!old || seen[old - old_names] ||
                (old->kind == OLD_FIELD && (token == first || !token_is_any(token - 1, ". ->"))))
                continue;
            seen[old - old_names] = true;
            if (needs_help(unit, old))
                help_with(old, file == unit->source ? token->line : 0, &help, unit->notes);
        }
    }
    unit->legacy_names =
        g_strconcat(renames->str, help.has_warp_calls ? own_text("old_warp_calls.h") : NULL, NULL);
    unit->legacy_prelude =
        g_strconcat(unit->legacy_names, switches->str, switches->len ? own_text("old_cuda.h") : NULL, NULL);
}
