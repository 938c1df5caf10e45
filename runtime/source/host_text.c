#include "runtime/source/host_text.h"

#include "runtime/source/directives.h"
#include "runtime/source/kernel_body.h"
#include "runtime/source/launch_sites.h"

typedef struct {
    const Unit *unit;
    GHashTable *host_names; // those that stand anywhere outside device code
    Rewrite *rewrite;
    const Outline *outline;
} Splitter;

char *host_header_name(guint index)
{
    return g_strdup_printf("warpbox-header-%u.h", index);
}

static bool is_device_only(const Splitter *splitter, const Declaration *function)
{
    if (function->shape != SHAPE_FUNCTION || function->side != SIDE_DEVICE)
        return false;
    for (int at = function->head; at < function->parameters; at++) {
        const Token *token = &splitter->outline->code[at];
        if (token_is(token, "__host__") ||
            GPOINTER_TO_INT(token_lookup(splitter->unit->vocabulary.macros, token)) & MACRO_HOST)
            return false;
    }
    return true;
}

static void find_host_names(Splitter *splitter, const Outline *outline)
{
    splitter->outline = outline;
    for (const Token *token = (Token *)outline->tokens->data; token->kind != TOKEN_END; token++)
        names_add(splitter->host_names, token, token + token->in_directive);
    EACH (Declaration, declaration, outline->declarations) {
        bool is_kernel = declaration->side == SIDE_KERNEL && declaration->body >= 0;
        if (!is_device_only(splitter, declaration))
            names_add(splitter->host_names, &outline->code[declaration->first],
                      &outline->code[is_kernel ? declaration->body : declaration->last]);
    }
}

// The toolkit's headers must not see these defined, but the user's code must.
static const char *as_under_nvcc(const Token *name)
{
    return token_is_any(name, "__CUDACC__ __NVCC__") ? "__WARPBOX__" : NULL;
}

static char *stub_body(const char *arguments)
{
    g_auto(GStrv) names = g_strsplit(arguments, ", ", -1);
    g_autoptr(GString) types = g_string_new(NULL);
    for (GStrv name = names; *name; name++)
        g_string_append_printf(types, "%sdecltype(%.*s)%s", name > names ? ", " : "",
                               (int)strcspn(*name, "."), *name, strchrnul(*name, '.'));
    return g_strdup_printf("{ static char " KERNEL_MARKER "; ::warpbox_launcher<%s>::launch(&" KERNEL_MARKER
                           "%s%s); }",
                           types->str, *arguments ? ", " : "", arguments);
}

// The host's name for a managed variable is a reference to the device's, bound before any later constructor.
static void bind_managed(const Splitter *splitter, const Declaration *data)
{
    const Token *code = splitter->outline->code;
    g_autoptr(GArray) names = outline_declared_names(splitter->outline, data);
    g_autoptr(GString) bindings = g_string_new(";");
    for (guint i = 0; i < names->len; i++) {
        const Token *name = &code[g_array_index(names, int, i)];
        g_autofree char *plain = token_dup(name);
        g_autofree char *shadow = g_strconcat("warpbox_shadow_", plain, NULL);
        rewrite_replace(splitter->rewrite, name, name, shadow);
        g_string_append_printf(bindings, " static auto &%s = *(decltype(&%s))::warpbox_managed(\"%s%s\");",
                               plain, shadow, data->scope, plain);
    }
    rewrite_replace(splitter->rewrite, &code[data->last], &code[data->last], bindings->str);
}

static void split_declarations(const Splitter *splitter, GPtrArray *declarations, bool are_members)
{
    const Outline *outline = splitter->outline;
    const Token *code = outline->code;
    EACH (Declaration, declaration, declarations) {
        split_declarations(splitter, declaration->members, true);
        int head = declaration->head, last = declaration->last;
        if (declaration->is_device_only) {
            rewrite_replace(splitter->rewrite, &code[declaration->first], &code[last], "");
        } else if (declaration->side == SIDE_KERNEL && declaration->body >= 0) {
            kernel_body_replace(splitter->rewrite, outline, declaration,
                                &(BodyRules){stub_body, as_under_nvcc, splitter->unit->vocabulary.macros});
        } else if (declaration->shape == SHAPE_DATA &&
                   outline_find(outline, head, last, "__managed__") >= 0 &&
                   outline_find(outline, head, last, "extern") < 0) {
            bind_managed(splitter, declaration);
        } else if (is_device_only(splitter, declaration)) {
            bool is_plain =
                !are_members && declaration->name > 0 && !token_is(&code[declaration->name], "operator");
            bool body_shapes_it =
                outline_find(outline, head, declaration->parameters, "constexpr consteval auto") >= 0;
            if (is_plain && !token_lookup(splitter->host_names, &code[declaration->name]))
                rewrite_replace(splitter->rewrite, &code[declaration->first], &code[last], "");
            else if (declaration->body >= 0 && !body_shapes_it)
                rewrite_replace(splitter->rewrite, &code[declaration->body], &code[last],
                                "{ ::warpbox_device_only(); }");
        }
    }
}

static bool is_plain_function(const Found *found)
{
    const Declaration *function = found->declaration;
    for (int at = function->head; at < function->name; at++)
        if (!token_is_any(&found->outline->code[at],
                          "void int float double bool static extern __host__ __device__ " INLINING_WORDS))
            return false;
    return function->shape == SHAPE_FUNCTION;
}

static bool names_a_plain_function(const Splitter *splitter, const LaunchSite *site)
{
    const Unit *unit = splitter->unit;
    const Token *name = site->kernel;
    const GArray *all = token_lookup(unit->declared, name);
    if (!all || !(name + 1 == site->open || token_is(name + 1, "<")) || name->in_directive ||
        token_lookup(unit->vocabulary.macros, name) || unit->has_unseen_includes)
        return false;
    for (guint i = 0; i < all->len; i++)
        if (!is_plain_function(&g_array_index(all, Found, i)))
            return false;
    // A variable or a parameter of that name may hold a kernel.
    for (const Token *token = splitter->outline->code; token->kind != TOKEN_END; token++)
        if (tokens_equal(token, name) && !token_is_any(token + 1, "( < << <<<"))
            return false;
    return true;
}

// NULL if a directive begins or ends before it.
static const Token *closing_bracket(const Token *open)
{
    int depth = 0;
    for (const Token *token = open;
         token->kind != TOKEN_END && !token->starts_directive && token->in_directive == open->in_directive;
         token++)
        if (!(depth += token_is(token, "(") - token_is(token, ")")))
            return token;
    return NULL;
}

// To g++ a launch is a call, of any function. So one that is plainly no kernel is made an error, and the rest
// are checked when they return.
static void rewrite_launches(const Splitter *splitter, const Token *tokens)
{
    Rewrite *rewrite = splitter->rewrite;
    g_autoptr(GArray) sites = launch_sites(tokens);
    for (guint i = 0; i < sites->len; i++) {
        const LaunchSite *site = &g_array_index(sites, LaunchSite, i);
        g_autoptr(GString) call = g_string_new("::warpbox_configure(");
        for (const Token *token = site->starts[0]; token < site->ends[site->count - 1]; token++)
            g_string_append_printf(call, "%s%.*s", token->text == token_end(token - 1) ? "" : " ",
                                   token->length, token->text);
        const Token *close = closing_bracket(site->last + 1);
        g_string_append_printf(call, ") ? (void)0 : %s%s", close ? "(" : "",
                               names_a_plain_function(splitter, site) ? NO_KERNEL_MARK : "");
        rewrite_insert_before(rewrite, site->kernel, call->str);
        if (close)
            rewrite_replace(rewrite, close, close, "), ::warpbox_launched())");
        rewrite_replace(rewrite, site->open, site->last, "");
    }
}

// It cannot be a macro, as the C++ library has the word in its attributes.
static void drop_noinline(Rewrite *rewrite, const Token *tokens)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token_is(token, "__noinline__") &&
            (token == tokens || !token_is_any(token - 1, ":: ( defined define undef ifdef ifndef")))
            rewrite_replace(rewrite, token, token, "");
}

static bool is_for_the_device_alone(const Token *name_token)
{
    static const char *const patterns[] = {"cub/*",         "cooperative_groups*", "cuda_pipeline*.h",
                                           "cuda/pipeline", "cuda/barrier",        "device_functions.h",
                                           "sm_*.h"};
    return include_matches(name_token, patterns, G_N_ELEMENTS(patterns));
}

static char *name_beside_source(const SourceFile *header, const void *unit)
{
    guint index = 0;
    g_ptr_array_find(((const Unit *)unit)->files, header, &index);
    return host_header_name(index);
}

static char *split_file(Splitter *splitter, const SourceFile *file, const DirectiveRules *rules, bool split)
{
    const Token *tokens = (Token *)file->outline->tokens->data;
    splitter->outline = file->outline;
    splitter->rewrite = rewrite_new();
    directives_rewrite(splitter->rewrite, file, rules);
    if (split) {
        split_declarations(splitter, file->outline->declarations, false);
        rewrite_launches(splitter, tokens);
        drop_noinline(splitter->rewrite, tokens);
    }
    return rewrite_finish(splitter->rewrite, file->text, tokens, LAYOUT_EXACT);
}

static bool is_any_header(const Token *)
{
    return true;
}

HostText host_text(const Unit *unit, GStrv overridden, bool split)
{
    g_autoptr(GHashTable) names = names_new();
    Splitter splitter = {.unit = unit, .host_names = names};
    DirectiveRules rules = {.overridden = overridden,
                            .is_dropped = split ? is_for_the_device_alone : NULL,
                            .header_name = name_beside_source,
                            .data = unit,
                            .stand_in = "<cstdint>",
                            .renamed = split ? as_under_nvcc : NULL};
    EACH (SourceFile, file, unit->files)
        find_host_names(&splitter, file->outline);
    HostText text = {g_ptr_array_new_with_free_func(g_free),
                     split ? directives_prelude(unit->source, &rules, is_any_header) : NULL};
    EACH (SourceFile, file, unit->files)
        g_ptr_array_add(text.texts, split_file(&splitter, file, &rules, split));
    return text;
}

void host_text_clear(HostText *text)
{
    g_ptr_array_unref(text->texts);
    g_free(text->prelude);
}

bool unit_includes(const Unit *unit, const char *pattern)
{
    EACH (SourceFile, file, unit->files)
        for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++)
            if (is_include(hash) && include_matches(hash + 2, &pattern, 1))
                return true;
    return false;
}
