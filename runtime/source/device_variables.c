#include "runtime/source/device_variables.h"

#include "runtime/source/mistake.h"

#define SPACES "__device__ __constant__ __shared__"
#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>= ++ --"
#define OPERATORS "+ - * / % == != < > <= >= << >> && || ? ! ^ |"

typedef struct {
    const Unit *unit;
    const Outline *outline;
    const Declaration *function;
    GHashTable *settled; // names that the function declares itself, or that have had their warning
    GPtrArray *findings;
} Reader;

// NULL unless each declaration of that name is of a variable that only the device has.
static const Found *device_variable(const Unit *unit, const Token *name)
{
    const GArray *all = name->kind == TOKEN_NAME ? token_lookup(unit->declared, name) : NULL;
    for (guint i = 0; all && i < all->len; i++) {
        const Found *found = &g_array_index(all, Found, i);
        const Declaration *data = found->declaration;
        if (data->shape != SHAPE_DATA || data->side != SIDE_DEVICE ||
            outline_find(found->outline, data->head, found->name, SPACES) < 0 ||
            outline_find(found->outline, data->head, found->name, "__managed__ const constexpr") >= 0)
            return NULL;
    }
    return all && !token_lookup(unit->vocabulary.macros, name) ? &g_array_index(all, Found, 0) : NULL;
}

static bool may_declare(const Token *name, bool in_brackets)
{
    const Token *before = name - 1;
    while (token_is_any(before, "* & &&"))
        before--;
    return (before->kind == TOKEN_NAME && !token_is_any(before, "return else do case sizeof")) ||
           token_is_any(before, "> >>") || (token_is(before, ",") && !in_brackets);
}

// `bracket` is the ( that the name stands in, or NULL.
static bool is_touched(const Outline *outline, int at, bool is_array, const Token *bracket)
{
    const Token *before = &outline->code[at - 1];
    if (token_is_any(before, "& sizeof") || (is_array && !token_is(before + 2, "[")))
        return false;
    int end = at + 1;
    while (token_is_any(&outline->code[end], "[ ."))
        end = token_is(&outline->code[end], ".") ? MIN(end + 2, outline->count) : outline_step(outline, end);
    if (token_is_any(&outline->code[end], ASSIGNMENTS) || token_is_any(before, "++ --"))
        return true;
    // As an argument it may be taken by reference, as cudaMemcpyToSymbol takes it.
    if (bracket && !token_is_any(bracket - 1, "printf fprintf if while for switch assert"))
        return false;
    return bracket || token_is_any(before, ASSIGNMENTS " " OPERATORS " return") ||
           token_is_any(&outline->code[end], OPERATORS);
}

static void look_at_name(const Reader *reader, int at, const Token *bracket)
{
    const Token *name = &reader->outline->code[at];
    const Found *variable = device_variable(reader->unit, name);
    if (!variable || token_is_any(name - 1, ". -> ::") || token_lookup(reader->settled, name))
        return;
    const Token *declared = &variable->outline->code[variable->name];
    if (at < reader->function->body || may_declare(name, bracket && !token_is(bracket - 1, "for"))) {
        names_add(reader->settled, name, name + 1);
    } else if (is_touched(reader->outline, at, token_is(declared + 1, "["), bracket)) {
        names_add(reader->settled, name, name + 1);
        Finding *finding = finding_add(reader->findings, SEVERITY_WARNING, "host-pointer", name->line,
                                       "Host code uses `%.*s`, which is on the device. It reaches only a "
                                       "stand-in that no kernel sees. Use "
                                       "cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or make it __managed__.",
                                       name->length, name->text);
        if (variable->outline == reader->outline)
            finding_relate(finding, declared->line);
    }
}

static void look_at_space(const Reader *reader, int at)
{
    const Token *space = &reader->outline->code[at];
    if (!token_is_any(space, SPACES " __managed__") || !token_is_any(space - 1, "; { } static extern"))
        return;
    int end = outline_find(reader->outline, at, reader->function->last, "( ; = [ ,");
    if (end >= 0 && !token_is(&reader->outline->code[end], "("))
        finding_add(
            reader->findings, SEVERITY_WARNING, "compile", space->line,
            "A host function cannot have a %.*s variable. nvcc refuses this, and here it is plain host "
            "memory. Declare it %s.",
            space->length, space->text,
            token_is(space, "__shared__") ? "in the kernel" : "outside any function");
}

static void read_function(const Reader *reader)
{
    const Token *code = reader->outline->code;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (int at = reader->function->parameters;
         at < reader->function->last && reader->findings->len < MAX_MISTAKES; at++) {
        if (token_is(&code[at], "("))
            g_ptr_array_add(open, (void *)&code[at]);
        else if (token_is(&code[at], ")") && open->len)
            g_ptr_array_remove_index(open, open->len - 1);
        look_at_name(reader, at, open->len ? open->pdata[open->len - 1] : NULL);
        look_at_space(reader, at);
    }
}

void warn_of_device_variables(const Unit *unit, GPtrArray *findings)
{
    const Outline *outline = unit->source->outline;
    EACH (Declaration, function, outline->declarations) {
        // In a class's function, a name may be a field's.
        if (function->side != SIDE_HOST || function->shape != SHAPE_FUNCTION || function->body < 0 ||
            function->parameters < 1 ||
            outline_find(outline, MAX(function->name - 2, function->head), function->name, "::") >= 0)
            continue;
        g_autoptr(GHashTable) settled = names_new();
        read_function(&(Reader){unit, outline, function, settled, findings});
    }
}
