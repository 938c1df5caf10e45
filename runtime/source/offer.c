// Every size is the same let and every buffer is large enough for it, so a first run stays in bounds.
#include "runtime/source/offer.h"

#include "runtime/source/signature.h"

#define INTEGERS "int unsigned long short size_t uint uint32_t int32_t uint64_t int64_t ptrdiff_t"
#define REALS "float double half __half __nv_bfloat16 nv_bfloat16"
#define NOT_OF_THE_TYPE "const volatile __restrict__ __restrict __grid_constant__"

enum { MAX_OFFERED_KERNELS = 8 };

typedef struct {
    const Unit *unit;
    const Outline *outline;
    GString *buffers, *launches;
    GHashTable *buffer_types; // by name
    const char *size;         // the let's name
    bool square;
    // Of the kernel in hand:
    const Declaration *kernel;
    GHashTable *template_values;
} Offer;

static bool body_has(const Offer *offer, const char *name, const char *member)
{
    for (int at = offer->kernel->body;
         (at = outline_find(offer->outline, at, offer->kernel->last, name)) >= 0; at++)
        if (!member || token_is(&offer->outline->code[at + 2], member))
            return true;
    return false;
}

static bool is_two_dimensional(const Offer *offer)
{
    return body_has(offer, "threadIdx blockIdx", "y");
}

static bool only_written(const Offer *offer, const char *name)
{
    const Outline *outline = offer->outline;
    bool written = false;
    for (int at = offer->kernel->body; (at = outline_find(outline, at, offer->kernel->last, name)) >= 0;
         at++) {
        bool indexed = token_is(&outline->code[at + 1], "[");
        if (!(indexed && token_is(&outline->code[outline_step(outline, at + 1)], "=")))
            return false;
        written = true;
    }
    return written;
}

// With the kernel's template parameters replaced by the values on offer.
static char *concrete(const Offer *offer, int from, int to, const char *dropped)
{
    g_autofree char *text = outline_text(offer->outline, from, to, dropped);
    GString *result = g_string_new(NULL);
    const char *copied = text;
    Lexer lexer = lexer_start(text, strlen(text));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; copied = token_end(&token)) {
        const char *value = token_lookup(offer->template_values, &token);
        g_string_append_len(result, copied, (value ? token.text : token_end(&token)) - copied);
        g_string_append(result, value ? value : "");
    }
    return g_strstrip(g_string_free(result, FALSE));
}

static bool has_word(const char *type, const char *words)
{
    Lexer lexer = lexer_start(type, strlen(type));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token_is_any(&token, words))
            return true;
    return false;
}

static const char *first_values(const Offer *offer, const char *type)
{
    if (strchr(type, '*') || unit_find(offer->unit, type, SIDE_BOTH, SHAPE_TYPE).declaration)
        return " = {}";
    // Whole numbers may serve as indexes, so they stay small.
    return has_word(type, REALS) && !offer->square ? " = i" : " = i % 100";
}

static char *offer_buffer(Offer *offer, const char *wanted_name, const char *type)
{
    if (g_str_equal(type, "void"))
        type = "unsigned char";
    char *name = g_strdup(wanted_name);
    for (int suffix = 2;; suffix++) {
        const char *known = g_hash_table_lookup(offer->buffer_types, name);
        if (known && g_str_equal(known, type))
            return name;
        if (!known)
            break;
        g_free(name);
        name = g_strdup_printf("%s%d", wanted_name, suffix);
    }
    g_hash_table_insert(offer->buffer_types, g_strdup(name), g_strdup(type));
    g_string_append_printf(offer->buffers, "//@ buffer %s %s[%s]", type, name, offer->size);
    if (offer->square)
        g_string_append_printf(offer->buffers, "[%s]", offer->size);
    g_string_append_printf(offer->buffers, "%s\n",
                           only_written(offer, wanted_name) ? "" : first_values(offer, type));
    return name;
}

static bool names_a_size(const char *name)
{
    return g_regex_match_simple(
        "^(n|m|k|w|h|n[xyz]|ld.|.*(size|len|count|num|elem|total|width|height|rows|cols|dim).*)$", name,
        G_REGEX_CASELESS, 0);
}

static char *offer_argument(Offer *offer, const Parameter *parameter, guint index)
{
    const Outline *outline = offer->outline;
    g_autofree char *name = parameter->name < 0 ? g_strdup_printf("arg%u", index + 1)
                                                : token_dup(&outline->code[parameter->name]);
    int type_end = parameter->name < 0 ? parameter->name_goes : parameter->name;
    g_autofree char *type = concrete(offer, parameter->first, type_end, NOT_OF_THE_TYPE);
    char *star = strrchr(type, '*');
    bool is_array = token_is(&outline->code[parameter->name_goes], "[");
    if (strchr(type, '('))
        return g_strdup("nullptr");
    if (star || is_array) {
        if (!is_array)
            *star = '\0';
        return offer_buffer(offer, name, g_strstrip(type));
    }
    if (has_word(type, INTEGERS))
        return g_strdup(names_a_size(name) ? offer->size : "1");
    if (has_word(type, "bool"))
        return g_strdup("true");
    return g_strdup(has_word(type, REALS " char") ? "2" : "{}");
}

static void offer_template_arguments(Offer *offer)
{
    const Outline *outline = offer->outline;
    g_autoptr(GArray) parameters = signature_template_parameters(outline, offer->kernel);
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        const Token *kind = &outline->code[parameter->first];
        char *value = parameter->value < parameter->end
                          ? concrete(offer, parameter->value + 1, parameter->end, "")
                      : token_is_any(kind, "class typename") ? g_strdup("float")
                      : token_is(kind, "bool") ? g_strdup("true")
                                               : g_strdup(is_two_dimensional(offer) ? "16" : "256");
        g_string_append_printf(offer->launches, "%s%s%s", i ? ", " : "<", value,
                               i + 1 == parameters->len ? ">" : "");
        g_hash_table_insert(offer->template_values,
                            parameter->name < 0 ? g_strdup("") : token_dup(&outline->code[parameter->name]),
                            value);
    }
}

// A block is as wide as the kernel's first shared array, which is nearly always one element a thread.
static void offer_sizes(Offer *offer)
{
    const Outline *outline = offer->outline;
    bool flat = !is_two_dimensional(offer);
    g_autofree char *width = NULL;
    g_autofree char *dynamic_type = NULL;
    int shared = outline_find(outline, offer->kernel->body, offer->kernel->last, "__shared__");
    int open = shared < 0 ? -1 : outline_find(outline, shared, offer->kernel->last, "[ ;");
    if (open >= 0 && outline->partner[open] == open + 1)
        dynamic_type = concrete(offer, shared + 1, open - 1, "extern volatile");
    else if (open >= 0 && outline->partner[open] == open + 2 &&
             token_is(&outline->code[open + 3], "[") != flat)
        width = concrete(offer, open + 1, open + 2, "");
    int bound = outline_find(outline, offer->kernel->head, offer->kernel->body, "__launch_bounds__");
    if (bound >= 0 && flat && token_is_any(&outline->code[bound + 3], ", )")) {
        g_free(width);
        width = concrete(offer, bound + 2, bound + 3, "");
    }
    bool usable =
        width && (g_ascii_isdigit(*width) || g_hash_table_contains(offer->unit->vocabulary.macros, width) ||
                  g_hash_table_contains(offer->unit->vocabulary.shared_names, width));
    const char *side = usable ? width : flat ? "256" : "16";

    GString *line = offer->launches;
    if (!body_has(offer, "threadIdx blockIdx cooperative_groups cg", NULL) && !offer->buffers->len)
        g_string_append(line, "<<<1, 1");
    else if (!offer->buffers->len)
        g_string_append(line, flat ? "<<<2, 4" : "<<<dim3(2, 2), dim3(2, 2)");
    else if (!body_has(offer, "blockIdx", NULL) && body_has(offer, "threadIdx", NULL))
        g_string_append_printf(line, flat ? "<<<1, %s" : "<<<1, dim3(%s, %s)", side, side);
    else if (flat)
        g_string_append_printf(line, "<<<cover(%s), %s", offer->size, side);
    else
        g_string_append_printf(line, "<<<cover(%s, %s), dim3(%s, %s)", offer->size, offer->size, side, side);
    if (dynamic_type)
        g_string_append_printf(line, ", block.x%s * sizeof(%s)", flat ? "" : " * block.y", dynamic_type);
    g_string_append(line, ">>>");
}

static void offer_launch(Offer *offer)
{
    const Token *name = &offer->outline->code[offer->kernel->name];
    g_string_append_printf(offer->launches, "//@ launch %s%.*s", offer->kernel->scope, name->length,
                           name->text);
    g_hash_table_remove_all(offer->template_values);
    offer_template_arguments(offer);
    g_autoptr(GArray) parameters = signature_parameters(offer->outline, offer->kernel);
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++) {
        g_autofree char *argument = offer_argument(offer, &g_array_index(parameters, Parameter, i), i);
        g_string_append_printf(arguments, "%s%s", i ? ", " : "", argument);
    }
    offer_sizes(offer);
    g_string_append_printf(offer->launches, "(%s)\n", arguments->str);
}

static bool needs_square_buffers(const Offer *offer)
{
    g_autoptr(GArray) parameters = signature_parameters(offer->outline, offer->kernel);
    int sizes = 0;
    for (guint i = 0; i < parameters->len; i++) {
        const Parameter *parameter = &g_array_index(parameters, Parameter, i);
        if (parameter->name < 0 || outline_find(offer->outline, parameter->first, parameter->end, "* [") >= 0)
            continue;
        g_autofree char *name = token_dup(&offer->outline->code[parameter->name]);
        sizes += names_a_size(name);
        // Such as a[row * n + col].
        for (int at = offer->kernel->body;
             (at = outline_find(offer->outline, at, offer->kernel->last, name)) >= 0; at++)
            sizes += names_a_size(name) && token_is(&offer->outline->code[at - 1], "*");
    }
    return sizes > 1 || is_two_dimensional(offer);
}

char *plan_offer(const Unit *unit)
{
    g_autoptr(GString) buffers = g_string_new(NULL);
    g_autoptr(GString) launches = g_string_new(NULL);
    g_autoptr(GHashTable) buffer_types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) template_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Offer offer = {unit,
                   unit->source->outline,
                   buffers,
                   launches,
                   buffer_types,
                   .size = "n",
                   .template_values = template_values};
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    EACH (Declaration, kernel, offer.outline->declarations) {
        bool is_specialisation = kernel->head == kernel->first + 3;
        if (kernel->side != SIDE_KERNEL || kernel->body < 0 || kernel->name < 0 || is_specialisation ||
            kernels->len == MAX_OFFERED_KERNELS)
            continue;
        g_ptr_array_add(kernels, kernel);
        offer.kernel = kernel;
        offer.square = offer.square || needs_square_buffers(&offer);
    }
    // No buffer may take the name of the size, or of the element's index.
    g_hash_table_insert(buffer_types, g_strdup(offer.size), g_strdup(""));
    g_hash_table_insert(buffer_types, g_strdup("i"), g_strdup(""));
    EACH (Declaration, kernel, kernels) {
        offer.kernel = kernel;
        offer_launch(&offer);
    }
    if (!kernels->len)
        return NULL;
    bool sized = buffers->len || g_regex_match_simple("\\bn\\b", launches->str, 0, 0);
    const char *let = !sized ? "" : offer.square ? "//@ let n = 256\n" : "//@ let n = 1024\n";
    return g_strconcat(let, buffers->str, launches->str, NULL);
}
