#include "runtime/source/device_text.h"

#include "runtime/embedded.h"
#include "runtime/report/report.h"
#include "runtime/source/rewrite.h"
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

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static bool is_large_header(const char *name)
{
    return matches_any(name, large_headers, G_N_ELEMENTS(large_headers));
}

static bool is_host_header(const Token *name_token)
{
    g_autofree char *name = included_name(name_token);
    g_autofree char *own = g_strconcat("runtime/compile/include/", name, NULL);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, own))
            return false;
    return !is_large_header(name) && ((*name_token->text == '<' && !strpbrk(name, "./")) ||
                                      matches_any(name, host_headers, G_N_ELEMENTS(host_headers)));
}

static void rewrite_directives(Rewrite *rewrite, const SourceFile *file, GStrv overridden)
{
    for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
        if (!hash->starts_directive || directive_end(hash) < hash + 2)
            continue;
        const Token *name = hash + 2;
        if (token_is_any(hash + 1, "define undef")) {
            g_autofree char *macro = token_dup(name);
            if (overridden && g_strv_contains((const char *const *)overridden, macro))
                rewrite_replace(rewrite, hash, directive_end(hash), "");
        } else if (token_is(hash + 1, "include") && name->kind == TOKEN_STRING) {
            // Headers go to NVRTC from memory, under their real paths.
            const SourceFile *header = g_hash_table_lookup(file->headers, name->text);
            g_autofree char *quoted = header ? g_strdup_printf("\"%s\"", header->path) : NULL;
            if (header)
                rewrite_replace(rewrite, name, name, quoted);
            else if (is_host_header(name))
                rewrite_replace(rewrite, hash, directive_end(hash), "");
        }
    }
}

static void drop(Rewrite *rewrite, const Outline *outline, const Declaration *declaration)
{
    rewrite_replace(rewrite, &outline->code[declaration->first], &outline->code[declaration->last], "");
}

static void set_host_aside(Rewrite *rewrite, const Outline *outline, GPtrArray *declarations)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side == SIDE_HOST) {
            drop(rewrite, outline, declaration);
        } else if (declaration->side == SIDE_CONSTEXPR) {
            const Token *word =
                &outline->code[outline_find(outline, declaration->head, declaration->last, "constexpr")];
            rewrite_replace(rewrite, word, word, CONSTEXPR_MARK);
        } else {
            set_host_aside(rewrite, outline, declaration->members);
        }
    }
}

static char *finish(Rewrite *rewrite, const SourceFile *file, GStrv overridden, Layout layout)
{
    rewrite_directives(rewrite, file, overridden);
    set_host_aside(rewrite, file->outline, file->outline->declarations);
    return rewrite_finish(rewrite, file->text, (Token *)file->outline->tokens->data, layout);
}

char *device_text(const SourceFile *file, GStrv overridden)
{
    return finish(rewrite_new(), file, overridden, LAYOUT_EXACT);
}

static void make_packer(Rewrite *rewrite, const Outline *outline, const Declaration *kernel)
{
    g_autoptr(GArray) parameters = signature_parameters(outline, kernel);
    g_autoptr(GString) body = g_string_new("{ warpbox::pack(");
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        g_autofree char *name = parameter->name < 0 ? g_strdup_printf(" warpbox_unnamed_%u", i)
                                                    : token_dup(&outline->code[parameter->name]);
        if (parameter->name < 0)
            rewrite_insert_before(rewrite, &outline->code[parameter->name_goes], name);
        g_string_append_printf(body, "%s%s%s", i ? ", " : "", name, parameter->is_pack ? "..." : "");
    }
    g_string_append(body, "); }");
    rewrite_replace(rewrite, &outline->code[kernel->body], &outline->code[kernel->last], body->str);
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
    const Token *tokens = (Token *)source->outline->tokens->data, *end = NULL;
    int conditionals = 0;
    bool wanted = false;
    for (const Token *hash = tokens; hash->kind != TOKEN_END; hash++) {
        if (!hash->starts_directive)
            continue;
        conditionals += token_is_any(hash + 1, "if ifdef ifndef") - token_is(hash + 1, "endif");
        if (token_is(hash + 1, "include") && hash[2].kind == TOKEN_STRING) {
            // NVRTC would not notice an edit to a local header that it had precompiled.
            if (g_hash_table_lookup(source->headers, hash[2].text))
                break;
            g_autofree char *name = included_name(hash + 2);
            wanted = wanted || is_large_header(name);
        }
        if (wanted && conditionals == 0) {
            end = directive_end(hash) + 1;
            wanted = false;
        }
    }
    if (!end)
        return NULL;
    g_autoptr(GArray) directives = g_array_new(TRUE, TRUE, sizeof(Token));
    for (const Token *token = tokens; token < end; token++) {
        if (token->starts_directive && token_is_any(token + 1, "pragma warning line"))
            token = directive_end(token);
        else if (token->in_directive)
            g_array_append_vals(directives, token, 1);
    }
    Rewrite *rewrite = rewrite_new();
    rewrite_directives(rewrite, source, overridden);
    return rewrite_finish(rewrite, source->text, (Token *)directives->data, LAYOUT_COMPACT);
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
