#include "runtime/source/signature.h"

#define QUALIFIERS "const volatile __restrict__ __restrict __grid_constant__ __attribute__ struct enum union"
#define TYPE_WORDS "void bool char short int long float double signed unsigned auto"

static int next_place(const Outline *outline, int at)
{
    if (!token_is(&outline->code[at], "<"))
        return outline_step(outline, at);
    // In `bool a = x < y, bool b = x > y` these are no brackets.
    int end = outline_skip_angles(outline, at);
    return !token_is(&outline->code[at - 1], "template") && outline_find(outline, at, end, "=") >= 0 ? at + 1
                                                                                                     : end;
}

static Parameter read_parameter(const Outline *outline, int first, int end)
{
    Parameter parameter = {.first = first, .name = -1, .name_goes = -1, .value = end, .end = end};
    bool has_type = false;
    for (int at = first; at < parameter.value; at = next_place(outline, at)) {
        const Token *token = &outline->code[at];
        if (token_is(token, "=")) {
            parameter.value = at;
        } else if (token_is(token, "...")) {
            parameter.is_pack = true;
        } else if (token_is(token, "(") && token_is_any(token + 1, "* &")) {
            // A pointer to a function or an array has its name inside these brackets.
            int close = outline->partner[at];
            bool named = outline->code[close - 1].kind == TOKEN_NAME &&
                         !token_is_any(&outline->code[close - 1], QUALIFIERS);
            parameter.name = named ? close - 1 : -1;
            parameter.name_goes = close;
        } else if (token_is(token, "[") && parameter.name_goes < 0) {
            parameter.name_goes = at;
        } else if (token->kind == TOKEN_NAME && !token_is_any(token, QUALIFIERS)) {
            bool is_type = !has_type || token_is_any(token, TYPE_WORDS) || token_is(token - 1, "::") ||
                           token_is_any(token + 1, ":: <");
            parameter.name = is_type ? -1 : at;
            has_type = true;
        } else if (token_is_any(token, "* &")) {
            parameter.name = -1; // what came before was a macro, or part of the type
        }
    }
    if (parameter.name_goes < 0)
        parameter.name_goes = parameter.value;
    return parameter;
}

static GArray *read_list(const Outline *outline, int first, int end)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(Parameter));
    if (first >= end || (first + 1 == end && token_is(&outline->code[first], "void")))
        return parameters;
    for (int at = first;; at = next_place(outline, at)) {
        if (at < end && !token_is(&outline->code[at], ","))
            continue;
        Parameter parameter = read_parameter(outline, first, MIN(at, end));
        g_array_append_val(parameters, parameter);
        if (at >= end)
            return parameters;
        first = at + 1;
    }
}

GArray *signature_parameters(const Outline *outline, const Declaration *function)
{
    return read_list(outline, function->parameters + 1, outline->partner[function->parameters]);
}

GArray *signature_template_parameters(const Outline *outline, const Declaration *function)
{
    return read_list(outline, function->first + 2, function->head - 1);
}

char *signature_name_parameters(const Outline *outline, const Declaration *function, Rewrite *rewrite,
                                const char *origin)
{
    g_autoptr(GArray) parameters = signature_parameters(outline, function);
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        g_autofree char *name =
            parameter->name < 0
                ? g_strdup_printf(" warpbox_unnamed_%td", outline->code[parameter->name_goes].text - origin)
                : token_dup(&outline->code[parameter->name]);
        if (parameter->name < 0)
            rewrite_insert_before(rewrite, &outline->code[parameter->name_goes], name);
        g_string_append_printf(names, "%s%s%s", i ? ", " : "", name, parameter->is_pack ? "..." : "");
    }
    return g_string_free(names, FALSE);
}

bool signature_hides_names(const Outline *outline, const Declaration *function, GHashTable *macros)
{
    // With no return type, the head is a macro's use, and its brackets hold no parameters.
    if (function->name == function->head)
        return true;
    g_autoptr(GArray) parameters = signature_parameters(outline, function);
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        int last = parameter->name >= 0 ? parameter->name : parameter->name_goes - 1;
        if (token_is(&outline->code[last], ")"))
            last = outline->partner[last] - 1;
        // A name such as N may well become a constant's macro further down.
        int flags = last < 0 ? 0 : GPOINTER_TO_INT(token_lookup(macros, &outline->code[last]));
        if (flags & (parameter->name < 0 ? MACRO_DEFINED : MACRO_NO_VALUE))
            return true;
    }
    return false;
}
