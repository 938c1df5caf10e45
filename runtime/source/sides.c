#include "runtime/source/sides.h"

#include "runtime/source/rewrite.h"

#define DEVICE_WORDS "__device__ __constant__ __shared__ __managed__"
#define NUMBER_TYPES "int unsigned long short char float double bool size_t sizeof alignof"

// Names that NVRTC has no declaration for.
#define HOST_WORDS                               \
    "FILE thrust cudaDeviceProp cublasHandle_t " \
    "cufftHandle curandGenerator_t timeval timespec pthread_t pthread_mutex_t"
#define HOST_LIBRARY                                                                                       \
    "vector string string_view map unordered_map set unordered_set list deque queue stack cout cerr cin "  \
    "endl chrono ostream istream ifstream ofstream fstream stringstream ostringstream mt19937 mt19937_64 " \
    "random_device default_random_engine uniform_real_distribution uniform_int_distribution "              \
    "normal_distribution function thread mutex atomic unique_ptr shared_ptr runtime_error exception "      \
    "filesystem setw setprecision fixed complex array tuple optional literals"

Vocabulary vocabulary_new(void)
{
    return (Vocabulary){names_new(), names_new(), names_new()};
}

void vocabulary_clear(Vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->macros);
    g_hash_table_unref(vocabulary->host_names);
    g_hash_table_unref(vocabulary->shared_names);
}

static int word_flags(const Vocabulary *vocabulary, const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return 0;
    if (token_is(token, "__global__"))
        return MACRO_KERNEL;
    if (token_is_any(token, DEVICE_WORDS))
        return MACRO_DEVICE;
    return GPOINTER_TO_INT(token_lookup(vocabulary->macros, token));
}

void vocabulary_define(Vocabulary *vocabulary, const Token *name)
{
    int flags = MACRO_DEFINED, braces = 0;
    bool names_scope = false, has_statement = false;
    for (const Token *token = name; token->in_directive && !token->starts_directive; token++) {
        braces += token_is(token, "{") - token_is(token, "}");
        names_scope =
            names_scope || token_is(token, "namespace") ||
            (token_is(token, "extern") && token[1].kind == TOKEN_STRING && token_is(token + 2, "{"));
        has_statement = has_statement || token_is(token, ";");
        flags |= word_flags(vocabulary, token) | (token_is(token, "{") ? MACRO_BRACES : 0);
        if (token_is_any(token, "struct class enum typedef using namespace constexpr template static_assert"))
            flags |= MACRO_DECLARES;
        if (token_is_any(token, INLINING_WORDS))
            flags |= MACRO_INLINING;
        flags |= (token_is(token, "__host__") ? MACRO_HOST : 0) | (token_is(token, "#") ? MACRO_QUOTES : 0);
    }
    if (directive_end(name) == name || token_is_any(name + 1, ", __attribute__ ["))
        flags |= MACRO_NO_VALUE;
    if (braces > 0 ? names_scope : braces < 0 && !has_statement)
        flags |= MACRO_SCOPE;
    flags |= braces > 0 ? MACRO_OPENS : braces < 0 ? MACRO_CLOSES : 0;
    g_hash_table_insert(vocabulary->macros, token_dup(name), GINT_TO_POINTER(flags));
}

static int flags_between(const Outline *outline, const Vocabulary *vocabulary, int from, int to)
{
    int flags = 0;
    for (int at = from; at < to; at++)
        flags |= word_flags(vocabulary, &outline->code[at]);
    return flags;
}

static bool is_host_word(const Vocabulary *vocabulary, const Token *token, int at)
{
    if (token->kind != TOKEN_NAME || token_lookup(vocabulary->shared_names, token))
        return false;
    if (token_is_any(token, HOST_WORDS))
        return true;
    if (at >= 2 && token_is(token - 1, "::"))
        return token_is(token - 2, "std") && !(at >= 4 && token_is(token - 4, "cuda")) &&
               token_is_any(token, HOST_LIBRARY);
    // Without std:: it may well be a field called `list`, unless it is used as a type.
    bool as_type = token[1].kind == TOKEN_NAME || token_is_any(token + 1, "< * & ::");
    bool as_value =
        at >= 1 && token[-1].kind == TOKEN_PUNCTUATION && !token_is_any(token - 1, "; { } : * & ,");
    return (as_type && token_is_any(token, HOST_LIBRARY)) ||
           ((as_type || as_value) && token_lookup(vocabulary->host_names, token));
}

static bool needs_host(const Outline *outline, const Vocabulary *vocabulary, int from, int to)
{
    for (int at = from; at < to; at++)
        if (is_host_word(vocabulary, &outline->code[at], at))
            return true;
    return false;
}

static bool is_static(const Outline *outline, const Declaration *data)
{
    return outline_find(outline, data->head, data->last, "static") >= 0;
}

static bool may_be_constexpr(const Vocabulary *vocabulary, const Token *name)
{
    if (token_is_any(name, NUMBER_TYPES) || token_lookup(vocabulary->macros, name) ||
        token_lookup(vocabulary->shared_names, name))
        return true;
    return token_is(name - 1, "::") && !token_is_any(name, "rand random time clock atoi atof getenv");
}

static bool calls_the_host(const Outline *outline, const Vocabulary *vocabulary, int from, int to)
{
    for (const Token *token = &outline->code[from]; token < &outline->code[to]; token++) {
        bool is_call = token->kind == TOKEN_NAME && token_is(token + 1, "(");
        bool is_lambda = token_is(token, "=") && token_is(token + 1, "[");
        if (is_lambda || (is_call && !may_be_constexpr(vocabulary, token)))
            return true;
    }
    return false;
}

// In `const double h = 0.5, root = sqrt(2.0);` kernels may use `h`. Returns whether there is any such.
static bool find_host_parts(const Outline *outline, const Vocabulary *vocabulary, Declaration *data)
{
    g_autoptr(GArray) names = outline_declared_names(outline, data);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) host_names = names_new();
    bool any_kept = false;
    for (guint i = 0; i < names->len; i++) {
        int name = g_array_index(names, int, i);
        int end = i + 1 < names->len ? g_array_index(names, int, i + 1) - 1 : data->last;
        if (name == data->head || !token_is_any(&outline->code[end], ", ;") ||
            token_is_any(&outline->code[name - 1], "* &"))
            return false;
        bool is_host =
            calls_the_host(outline, vocabulary, name, end) || needs_host(outline, vocabulary, name + 1, end);
        for (int at = name + 1; at < end; at++)
            is_host = is_host || token_lookup(host_names, &outline->code[at]);
        any_kept = any_kept || !is_host;
        if (!is_host)
            continue;
        names_add(host_names, &outline->code[name], &outline->code[name + 1]);
        // One comma goes with it.
        int part[] = {name - any_kept, end - any_kept};
        g_array_append_vals(parts, part, 2);
    }
    if (!any_kept || needs_host(outline, vocabulary, data->head, g_array_index(names, int, 0)))
        return false;
    data->host_parts = g_steal_pointer(&parts);
    return true;
}

// A constant that the compiler can work out, so that kernels may use it.
static bool is_constant(const Outline *outline, const Vocabulary *vocabulary, Declaration *data)
{
    int value = outline_find(outline, data->head, data->last, "= {");
    if (value < 0)
        return false;
    bool is_plain = !needs_host(outline, vocabulary, data->head, data->last);
    if (outline_find(outline, data->head, value, "constexpr") >= 0)
        return is_plain;
    int pointer = outline_find(outline, data->head, value, "*");
    int bracket = outline_find(outline, data->head, value, "[");
    if (outline_find(outline, pointer >= 0 && (bracket < 0 || pointer < bracket) ? pointer : data->head,
                     value, "const") < 0)
        return false;
    return (is_plain && !calls_the_host(outline, vocabulary, value, data->last)) ||
           find_host_parts(outline, vocabulary, data);
}

static Side function_side(const Outline *outline, const Vocabulary *vocabulary, const Declaration *function)
{
    const Token *code = outline->code;
    int flags = flags_between(outline, vocabulary, function->head, function->parameters);
    if (flags & MACRO_KERNEL)
        return SIDE_KERNEL;
    if (flags & MACRO_DEVICE)
        return SIDE_DEVICE;
    if (outline_find(outline, function->head, function->parameters, "constexpr consteval") >= 0 &&
        outline_find(outline, function->head, function->parameters, "__host__") < 0 &&
        !needs_host(outline, vocabulary, function->head, function->last))
        return SIDE_CONSTEXPR;
    if (function->body < 0 && token_is_any(&code[function->last - 1], "default delete"))
        return SIDE_BOTH;
    // A member defined outside its class, or an explicit instance, has the side of its declaration.
    const Token *name = function->name > 0 ? &code[function->name] : NULL;
    bool declared_before =
        name && (token_is_any(name - 1, ":: ~") || token_is(&code[function->head], "template"));
    if (declared_before && token_lookup(vocabulary->shared_names, name) &&
        !token_lookup(vocabulary->host_names, name))
        return SIDE_BOTH;
    return SIDE_HOST;
}

static Side side_of(const Outline *outline, const Vocabulary *vocabulary, Declaration *declaration,
                    bool is_member)
{
    int head = declaration->head, last = declaration->last;
    int flags =
        flags_between(outline, vocabulary, head, declaration->body < 0 ? last + 1 : declaration->body);
    switch (declaration->shape) {
    case SHAPE_FUNCTION:
        // A pointer to a function is data, whatever it looks like.
        if (is_member && declaration->name < 0 && declaration->body < 0)
            return SIDE_BOTH;
        return function_side(outline, vocabulary, declaration);
    case SHAPE_MACRO:
        return is_member || flags & (MACRO_DEVICE | MACRO_KERNEL | MACRO_DECLARES | MACRO_SCOPE) ? SIDE_BOTH
                                                                                                 : SIDE_HOST;
    case SHAPE_ALIAS: return needs_host(outline, vocabulary, head, last) ? SIDE_HOST : SIDE_BOTH;
    case SHAPE_DATA:
        if (flags & (MACRO_DEVICE | MACRO_KERNEL))
            return flags & MACRO_KERNEL ? SIDE_BOTH : SIDE_DEVICE;
        if (!is_member && is_constant(outline, vocabulary, declaration))
            return SIDE_BOTH;
        if (needs_host(outline, vocabulary, head, last) ||
            (is_member && is_static(outline, declaration) &&
             outline_find(outline, head, last, "const constexpr") < 0))
            return SIDE_HOST;
        return is_member || (flags & MACRO_DECLARES) ? SIDE_BOTH : SIDE_HOST;
    case SHAPE_TYPE:
        if (flags & MACRO_DEVICE)
            return SIDE_DEVICE;
        EACH (Declaration, member, declaration->members)
            if (member->shape == SHAPE_DATA && member->side == SIDE_HOST && !is_static(outline, member))
                return SIDE_HOST;
        return needs_host(outline, vocabulary, head, declaration->body) ? SIDE_HOST : SIDE_BOTH;
    default: return SIDE_BOTH;
    }
}

static void learn_name(Vocabulary *vocabulary, const Token *name, Side side)
{
    GHashTable *names = side == SIDE_HOST ? vocabulary->host_names : vocabulary->shared_names;
    if (!token_lookup(names, name))
        g_hash_table_insert(names, token_dup(name), GINT_TO_POINTER(name->line));
}

static bool is_in_host_part(const Declaration *data, int at)
{
    for (guint i = 0; data->host_parts && i < data->host_parts->len; i += 2)
        if (g_array_index(data->host_parts, int, i) <= at &&
            at <= g_array_index(data->host_parts, int, i + 1))
            return true;
    return false;
}

static void assign(Outline *outline, Vocabulary *vocabulary, GPtrArray *declarations, bool are_members)
{
    EACH (Declaration, declaration, declarations) {
        assign(outline, vocabulary, declaration->members, true);
        declaration->side = side_of(outline, vocabulary, declaration, are_members);
        if (declaration->name >= 0)
            learn_name(vocabulary, &outline->code[declaration->name], declaration->side);
        if (are_members || declaration->shape == SHAPE_FUNCTION)
            continue;
        g_autoptr(GArray) names = outline_declared_names(outline, declaration);
        for (guint i = 0; i < names->len; i++) {
            int name = g_array_index(names, int, i);
            learn_name(vocabulary, &outline->code[name],
                       is_in_host_part(declaration, name) ? SIDE_HOST : declaration->side);
        }
    }
}

void sides_assign(Outline *outline, Vocabulary *vocabulary)
{
    assign(outline, vocabulary, outline->declarations, false);
}
