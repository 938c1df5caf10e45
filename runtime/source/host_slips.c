#include "runtime/source/host_slips.h"

#include "runtime/source/launch_sites.h"
#include "runtime/source/mistake.h"

// The ) of brackets that hold plain values with commas between them, or NULL.
static const Token *end_of_bare_list(const Token *open)
{
    bool has_comma = false;
    const Token *token = open + 1;
    for (; token_is(open, "(") && token->kind != TOKEN_END; token++) {
        has_comma = has_comma || token_is(token, ",");
        if (token->kind != TOKEN_NAME && token->kind != TOKEN_NUMBER &&
            !token_is_any(token, ", + - * / % . <<"))
            break;
    }
    return has_comma && token_is(token, ")") ? token : NULL;
}

static void warn_of_comma(const Token *open, const Token *close, GPtrArray *findings)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (const Token *token = open; token <= close; token++)
        g_string_append_printf(list, "%.*s%s", token->length, token->text, token_is(token, ",") ? " " : "");
    finding_add(findings, SEVERITY_WARNING, "launch-config", open->line,
                "%s is only its last number, as C++ reads this comma as an operator. Write dim3%s.",
                list->str, list->str);
}

static void look_at_launches(const Token *code, GPtrArray *findings)
{
    g_autoptr(GArray) sites = launch_sites(code);
    for (guint i = 0; i < sites->len && findings->len < MAX_MISTAKES; i++) {
        const LaunchSite *site = &g_array_index(sites, LaunchSite, i);
        for (int size = 0; size < 2; size++)
            if (end_of_bare_list(site->starts[size]) == site->ends[size] - 1)
                warn_of_comma(site->starts[size], site->ends[size] - 1, findings);
    }
}

// As `d` is in `float *d;` and `float *c, *d = NULL;`.
static bool declares_empty_pointer(const Token *name)
{
    bool is_empty = token_is_any(name + 1, "; ,") ||
                    (token_is(name + 1, "=") && token_is_any(name + 2, "0 NULL nullptr"));
    return is_empty && token_is(name - 1, "*") && !token_is_any(name - 2, "else do return") &&
           (name[-2].kind == TOKEN_NAME || token_is(name - 2, ","));
}

// `empty` holds the pointers that have been declared, and not named since.
static void look_at_pointer(const Token *name, GHashTable *empty, GPtrArray *findings)
{
    static const char *const before[] = {"(", "(", "void", "*", "*", ")"};
    enum { BEFORE = G_N_ELEMENTS(before) };
    const char *known = token_lookup(empty, name);
    bool is_passed = known && token_is(name + 1, ",");
    for (int i = BEFORE; is_passed && i-- > 0;)
        is_passed = token_is(name - BEFORE + i, before[i]);
    const Token *call = is_passed ? name - BEFORE - 1 : NULL;
    if (call &&
        token_is_any(
            call,
            "cudaMalloc cudaMallocManaged cudaMallocHost cudaMallocPitch cudaMallocAsync cudaHostAlloc"))
        finding_add(findings, SEVERITY_WARNING, "host-pointer", name->line,
                    "%.*s is given %s, which points nowhere yet, and writes through it. Pass &%s.",
                    call->length, call->text, known, known);
    if (known)
        g_hash_table_remove(empty, known);
}

static void look_at_body(const Token *first, const Token *last, GPtrArray *findings)
{
    g_autoptr(GHashTable) empty = names_new();
    int brackets = 0;
    for (const Token *token = first + 1; token < last && findings->len < MAX_MISTAKES; token++) {
        brackets += token_is(token, "(") - token_is(token, ")");
        if (token->kind != TOKEN_NAME)
            continue;
        look_at_pointer(token, empty, findings);
        if (!brackets && declares_empty_pointer(token))
            names_add(empty, token, token + 1);
    }
}

void warn_of_host_slips(const Unit *unit, GPtrArray *findings)
{
    const Outline *outline = unit->source->outline;
    for (const Token *token = outline->code; token->kind != TOKEN_END && findings->len < MAX_MISTAKES;
         token++) {
        bool sets_dim3 = token_is(token, "dim3") && token[1].kind == TOKEN_NAME && token_is(token + 2, "=");
        const Token *close = sets_dim3 ? end_of_bare_list(token + 3) : NULL;
        if (close && token_is_any(close + 1, "; ,"))
            warn_of_comma(token + 3, close, findings);
    }
    look_at_launches(outline->code, findings);
    EACH (Declaration, function, outline->declarations)
        if (function->side == SIDE_HOST && function->shape == SHAPE_FUNCTION && function->body >= 0)
            look_at_body(&outline->code[function->body], &outline->code[function->last], findings);
}
