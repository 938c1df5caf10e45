#include "runtime/compile/symbols.h"

#include <stdlib.h>

// The C++ runtime's demangler, whose header is not C.
char *demangle(const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

// The bracket that opens the group which ends just before `end`.
static const char *group_start(const char *text, const char *end)
{
    int depth = 0;
    while (end > text) {
        end--;
        depth += (strchr(")>", *end) != NULL) - (strchr("(<", *end) != NULL);
        if (depth == 0)
            break;
    }
    return end;
}

char *symbol_signature(const char *symbol)
{
    static GRegex *made_up;
    if (!made_up)
        made_up = g_regex_new("\\(anonymous namespace\\)::|_INTERNAL\\w*::|_GLOBAL__N_\\w*::", 0, 0, NULL);
    // A suffix marks a copy that the optimiser made.
    g_autofree char *original = g_strndup(symbol, strcspn(symbol, "$."));
    g_autofree char *readable = g_str_has_prefix(symbol, "_Z") ? demangle(original, NULL, NULL, NULL) : NULL;
    if (!readable)
        return g_strdup(symbol);
    g_autofree char *plain = g_regex_replace_literal(made_up, readable, -1, 0, "", 0, NULL);
    if (!g_str_has_suffix(plain, ")"))
        return g_steal_pointer(&plain);
    // A template's signature begins with its return type.
    const char *name = group_start(plain, plain + strlen(plain));
    while (name > plain && name[-1] != ' ')
        name = name[-1] == '>' ? group_start(plain, name) : name - 1;
    return g_strdup(name);
}

char *signature_name(const char *signature)
{
    const char *end = signature + strlen(signature);
    return g_strndup(signature,
                     (g_str_has_suffix(signature, ")") ? group_start(signature, end) : end) - signature);
}

GStrv signature_parameter_types(const char *signature)
{
    if (!g_str_has_suffix(signature, ")"))
        return NULL;
    g_autoptr(GStrvBuilder) types = g_strv_builder_new();
    const char *start = group_start(signature, signature + strlen(signature)) + 1;
    int depth = 0;
    for (const char *at = start; *at; at++) {
        depth += (strchr("(<", *at) != NULL) - (strchr(")>", *at) != NULL);
        if (at > start && (depth < 0 || (depth == 0 && *at == ','))) {
            g_autofree char *type = g_strstrip(g_strndup(start, at - start));
            g_strv_builder_add(types, type);
            start = at + 1;
        }
    }
    return g_strv_builder_end(types);
}

char *type_pointed_to(const char *type)
{
    if (!g_str_has_suffix(type, "*"))
        return NULL;
    char *pointee = g_strchomp(g_strndup(type, strlen(type) - 1));
    while (g_str_has_suffix(pointee, " const") || g_str_has_suffix(pointee, " volatile"))
        *strrchr(pointee, ' ') = '\0';
    return pointee;
}

char *variable_name(const char *symbol)
{
    g_autofree char *name = symbol_signature(symbol);
    const char *colon = strrchr(name, ':');
    return g_strdup(colon ? colon + 1 : name);
}
