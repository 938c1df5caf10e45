#include "runtime/source/device_text.h"

#include "runtime/embedded.h"
#include "runtime/report/report.h"
#include "runtime/source/directives.h"
#include "runtime/source/signature.h"

// Standard C++ headers are known by having no dot or slash.
static const char *const host_headers[] = {
    "unistd.h",
    "sys/*",
    "bits/*",
    "windows.h",
    "conio.h",
    "omp.h",
    "pthread.h",
    "fcntl.h",
    "errno.h",
    "ctype.h",
    "signal.h",
    "stdarg.h",
    "getopt.h",
    "malloc.h",
    "memory.h",
    "strings.h",
    "locale.h",
    "dirent.h",
    "dlfcn.h",
    "*intrin.h",
    "mpi.h",
    "complex.h",
    "fenv.h",
    "wchar.h",
    "wctype.h",
    "setjmp.h",
    "tgmath.h",
    "stdatomic.h",
    "semaphore.h",
    "sched.h",
    "alloca.h",
    "libgen.h",
    "termios.h",
    "syslog.h",
    "execinfo.h",
    "cxxabi.h",
    "err.h",
    "endian.h",
    "poll.h",
    "values.h",
    "numa.h",
    "arpa/*",
    "netinet/*",
    "linux/*",
    "boost/*",
    "Windows.h",
    "io.h",
    "tchar.h",
    "thrust/*",
    "cublas*.h",
    "cufft*.h",
    "curand.h",
    "cusparse*.h",
    "cusolver*.h",
    "cudnn*.h",
    "nvrtc.h",
    "nvml.h",
    "nvtx3/*",
    "nvToolsExt.h",
    "cuda_profiler_api.h",
    "cuda_runtime_api.h",
    "opencv2/*",
    "GL/*",
};

static const char *const large_headers[] = {
    "cub/*", "cuda/*",          "cooperative_groups*", "cuda_fp*.h",       "cuda_bf16.h",
    "mma.h", "curand_kernel.h", "cuda_pipeline*.h",    "thrust/complex.h",
};

static bool is_large_header(const Token *name)
{
    return include_matches(name, large_headers, G_N_ELEMENTS(large_headers));
}

static bool is_host_header(const Token *name_token)
{
    g_autofree char *name = included_name(name_token);
    g_autofree char *own = g_strconcat("runtime/compile/include/", name, NULL);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, own))
            return false;
    return !is_large_header(name_token) &&
           (!strpbrk(name, "./") || include_matches(name_token, host_headers, G_N_ELEMENTS(host_headers)));
}

// Headers go to NVRTC from memory, under their real paths.
static char *real_path(const SourceFile *header, const void *data G_GNUC_UNUSED)
{
    return g_strdup(header->path);
}

// Device code often has uint32_t only through some host header.
static DirectiveRules device_rules(GStrv overridden)
{
    return (DirectiveRules){overridden, is_host_header, real_path, NULL, "<cstdint>"};
}

static void drop(Rewrite *rewrite, const Outline *outline, const Declaration *declaration)
{
    rewrite_replace(rewrite, &outline->code[declaration->first], &outline->code[declaration->last], "");
}

// Those of `struct S {...} a, b;`.
static void drop_host_variables(Rewrite *rewrite, const Outline *outline, const Declaration *type)
{
    if (type->shape != SHAPE_TYPE || type->side != SIDE_BOTH ||
        outline_find(outline, type->head, type->body, "typedef const constexpr") >= 0)
        return;
    int first = outline_step(outline, type->body);
    while (token_is_any(&outline->code[first], "__attribute__ __align__ alignas"))
        first = outline_step(outline, first + 1);
    if (first < type->last)
        rewrite_replace(rewrite, &outline->code[first], &outline->code[type->last - 1], "");
}

// A lambda in device code is the device's anyway, and NVRTC refuses to be told so.
static void drop_lambda_spaces(Rewrite *rewrite, const Outline *outline, const Declaration *function)
{
    for (int at = function->body; at > 0 && at < function->last; at++)
        if (token_is(&outline->code[at], "]"))
            for (const Token *space = &outline->code[at + 1]; token_is_any(space, "__device__ __host__");
                 space++)
                rewrite_replace(rewrite, space, space, "");
}

static void set_host_aside(Rewrite *rewrite, const Outline *outline, GPtrArray *declarations,
                           bool are_members)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side == SIDE_HOST) {
            drop(rewrite, outline, declaration);
        } else if (declaration->side == SIDE_CONSTEXPR) {
            const Token *word =
                &outline->code[outline_find(outline, declaration->head, declaration->last, "constexpr")];
            rewrite_replace(rewrite, word, word, CONSTEXPR_MARK);
        } else if (declaration->shape == SHAPE_FUNCTION) {
            drop_lambda_spaces(rewrite, outline, declaration);
        } else {
            set_host_aside(rewrite, outline, declaration->members, true);
            if (!are_members)
                drop_host_variables(rewrite, outline, declaration);
        }
    }
}

static char *finish(Rewrite *rewrite, const SourceFile *file, GStrv overridden, Layout layout)
{
    DirectiveRules rules = device_rules(overridden);
    directives_rewrite(rewrite, file, &rules);
    set_host_aside(rewrite, file->outline, file->outline->declarations, false);
    return rewrite_finish(rewrite, file->text, (Token *)file->outline->tokens->data, layout);
}

char *device_text(const SourceFile *file, GStrv overridden)
{
    return finish(rewrite_new(), file, overridden, LAYOUT_EXACT);
}

static void make_packer(Rewrite *rewrite, const Outline *outline, const Declaration *kernel)
{
    // With no return type, the head is a macro's use, and its brackets hold no parameters.
    g_autofree char *parameters =
        kernel->name == kernel->head ? g_strdup("") : signature_name_parameters(outline, kernel, rewrite);
    g_autofree char *body = g_strdup_printf("{ warpbox::pack(%s); }", parameters);
    rewrite_replace(rewrite, &outline->code[kernel->body], &outline->code[kernel->last], body);
}

// Operators and members can be called without being named, so only plain functions may be left out.
static bool may_go_unused(const Outline *outline, const Declaration *declaration)
{
    return declaration->shape == SHAPE_FUNCTION && declaration->side == SIDE_DEVICE &&
           declaration->name > 0 && !token_is(&outline->code[declaration->name], "operator") &&
           !token_is_any(&outline->code[declaration->name - 1], ":: ~") && declaration->body >= 0;
}

char *device_declarations(const SourceFile *file, GStrv overridden, GHashTable *used)
{
    Rewrite *rewrite = rewrite_new();
    const Outline *outline = file->outline;
    EACH (Declaration, declaration, outline->declarations) {
        if (declaration->side == SIDE_KERNEL && declaration->body >= 0)
            make_packer(rewrite, outline, declaration);
        else if (may_go_unused(outline, declaration) &&
                 !token_lookup(used, &outline->code[declaration->name]))
            drop(rewrite, outline, declaration);
    }
    return finish(rewrite, file, overridden, LAYOUT_COMPACT);
}

static void use_names(GHashTable *used, GPtrArray *fresh, const Token *from, const Token *to)
{
    for (const Token *token = from; token < to; token++) {
        if (token->kind == TOKEN_NAME && !token_lookup(used, token)) {
            char *name = token_dup(token);
            if (!g_hash_table_contains(used, name))
                g_hash_table_add(used, g_strdup(name));
            g_ptr_array_add(fresh, name);
        }
    }
}

void device_names_reached(const Unit *unit, GHashTable *used)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    EACH (SourceFile, file, unit->files) {
        const Outline *outline = file->outline;
        for (const Token *token = (Token *)outline->tokens->data; token->kind != TOKEN_END; token++)
            if (token->in_directive)
                use_names(used, fresh, token, token + 1);
        EACH (Declaration, declaration, outline->declarations) {
            int end = declaration->side == SIDE_KERNEL && declaration->body >= 0 ? declaration->body
                                                                                 : declaration->last;
            const Token *span[] = {&outline->code[declaration->first], &outline->code[end]};
            if (may_go_unused(outline, declaration)) {
                const Token *name = &outline->code[declaration->name];
                if (!token_lookup(functions, name))
                    g_hash_table_insert(functions, token_dup(name),
                                        g_array_new(FALSE, FALSE, sizeof(Token *)));
                if (token_lookup(functions, name))
                    g_array_append_vals(token_lookup(functions, name), span, 2);
            } else if (declaration->side != SIDE_HOST) {
                use_names(used, fresh, span[0], span[1]);
            }
        }
    }
    g_autofree char **seeds = (char **)g_hash_table_get_keys_as_array(used, NULL);
    g_ptr_array_set_size(fresh, 0);
    for (char **seed = seeds; *seed; seed++)
        g_ptr_array_add(fresh, g_strdup(*seed));
    for (guint next = 0; next < fresh->len; next++) {
        const GArray *spans = g_hash_table_lookup(functions, fresh->pdata[next]);
        for (guint i = 0; spans && i < spans->len; i += 2)
            use_names(used, fresh, g_array_index(spans, Token *, i), g_array_index(spans, Token *, i + 1));
    }
}

char *device_prelude(const SourceFile *source, GStrv overridden)
{
    DirectiveRules rules = device_rules(overridden);
    return directives_prelude(source, &rules, is_large_header);
}

static void add_ranges(const Outline *outline, GPtrArray *declarations, GPtrArray *ranges)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side != SIDE_HOST) {
            add_ranges(outline, declaration->members, ranges);
            continue;
        }
        LineRange *range = line_range_new();
        *range = (LineRange){outline->code[declaration->first].line, outline->code[declaration->last].line};
        g_ptr_array_add(ranges, range);
    }
}

void device_set_aside(const SourceFile *source, GPtrArray *ranges)
{
    add_ranges(source->outline, source->outline->declarations, ranges);
}
