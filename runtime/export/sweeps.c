// The kernels of fills and expects: a thread for each element, with the plan's names as parameters.
#include "runtime/export/exporter.h"
#include "runtime/plan/routine_abi.h"
#include "runtime/source/routines.h"

typedef struct {
    Exporter *exporter;
    const Step *step;
    const PlanBuffer *target;
    const char *name;    // of the kernel
    const char *pointer; // the parameter for the target
    const char *reached; // the expression, and the macros that it may expand to
    GString *parameters, *arguments;
} Kernel;

G_GNUC_PRINTF(2, 3) static void write_line(const Kernel *kernel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(kernel->exporter->kernels, "    "), format, arguments);
    g_string_append_c(kernel->exporter->kernels, '\n');
    va_end(arguments);
}

static const char *with_macros(Exporter *exporter, const char *code)
{
    GString *reached = g_string_new(code);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = names_new();
    for (gsize before = 0;
         before < reached->len && has_macro_in(exporter->input->unit, reached->str + before);) {
        names_add_text(names, reached->str + before);
        before = reached->len;
        EACH (SourceFile, file, exporter->input->unit->files) {
            for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
                if (!is_define(hash))
                    continue;
                if (!token_lookup(names, hash + 2) || !g_hash_table_add(seen, (void *)hash))
                    continue;
                for (const Token *token = hash + 3; token->in_directive && !token->starts_directive; token++)
                    g_string_append_printf(reached, " %.*s", token->length, token->text);
            }
        }
    }
    return export_keep(exporter, g_string_free(reached, FALSE));
}

static void add_parameter(const Kernel *kernel, const char *type, const char *name, const char *argument)
{
    const char *comma = kernel->parameters->len ? ", " : "";
    g_string_append_printf(kernel->parameters, "%s%s%s%s", comma, type,
                           g_str_has_suffix(type, "*") ? "" : " ", name);
    g_string_append_printf(kernel->arguments, "%s%s", comma, argument);
}

static void add_buffer(const Kernel *kernel, const PlanBuffer *buffer, const char *name)
{
    Exporter *exporter = kernel->exporter;
    add_parameter(kernel, export_format(exporter, "%s *", buffer->type->name), name,
                  buffer->memory == BUFFER_PAGEABLE
                      ? export_format(exporter, "%s(%s, %s)", export_helper(exporter, "Staged"), buffer->name,
                                      export_count(exporter, buffer))
                      : export_pointer(exporter, buffer));
}

// Whether the expression uses one of the names that a sweep gives it.
static bool uses(const Kernel *kernel, const char *name)
{
    return code_mentions(kernel->reached, name) && !scope_find(&kernel->exporter->scope, name);
}

// Returns whether the expression reads a buffer.
static bool add_inputs(const Kernel *kernel)
{
    const Scope *scope = &kernel->exporter->scope;
    bool reads = false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) tokens = lex_code(kernel->reached, strlen(kernel->reached));
    for (guint i = 0; i < tokens->len; i++) {
        g_autofree char *name = token_dup(&g_array_index(tokens, Token, i));
        Binding *binding = is_free_name((Token *)tokens->data, i) ? scope_find(scope, name) : NULL;
        if (!binding || g_str_equal(name, "i") || !g_hash_table_add(seen, binding))
            continue;
        reads = reads || binding->buffer;
        if (binding->kind == BINDING_NUMBER)
            add_parameter(kernel, export_number_type(binding->number), binding->name, binding->name);
        else if (binding->buffer && !binding->buffer->variable && binding->buffer != kernel->target)
            add_buffer(kernel, binding->buffer, binding->name);
    }
    static const char *const built_ins[] = {"sm_count", "on_gpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++)
        if (uses(kernel, built_ins[i]))
            add_parameter(kernel, "int", built_ins[i], built_ins[i]);
    return reads;
}

// For a parameter or local of our own.
static const char *local_name(const Kernel *kernel, const char *wanted)
{
    GHashTable *macros = kernel->exporter->input->unit->vocabulary.macros;
    while (code_mentions(kernel->reached, wanted) || g_str_equal(wanted, kernel->target->name) ||
           g_hash_table_contains(macros, wanted))
        wanted = export_format(kernel->exporter, "%s_", wanted);
    return wanted;
}

static Kernel kernel_start(Exporter *exporter, const Step *step, const PlanBuffer *target, const char *verb)
{
    Kernel kernel = {exporter,
                     step,
                     target,
                     export_name(exporter, export_format(exporter, "%s_%s", verb, target->name)),
                     .reached = with_macros(exporter, step->value.text),
                     .parameters = g_string_new(NULL),
                     .arguments = g_string_new(NULL)};
    bool hidden = target->variable || g_str_equal(target->name, "i");
    kernel.pointer = hidden ? local_name(&kernel, "target") : target->name;
    add_buffer(&kernel, target, kernel.pointer);
    return kernel;
}

// Writes the kernel up to its expression, and its launch.
static void kernel_open(Kernel *kernel, bool waits)
{
    Exporter *exporter = kernel->exporter;
    const PlanBuffer *target = kernel->target;
    const char *index = target->count > INT_MAX - 256 ? "long long" : "int";
    const char *count = local_name(kernel, "count"), *columns = local_name(kernel, "columns");
    add_parameter(kernel, index, count, export_count(exporter, target));
    if (uses(kernel, "row") || uses(kernel, "col"))
        add_parameter(kernel, index, columns,
                      target->step && target->step->columns.text
                          ? export_number(exporter, &target->step->columns)
                          : export_format(exporter, "%" G_GINT64_FORMAT, target->columns));
    if (add_inputs(kernel) || waits)
        export_call(exporter, "cudaDeviceSynchronize()");
    g_string_append_printf(exporter->kernels, "\n__global__ void %s(%s)\n{\n", kernel->name,
                           kernel->parameters->str);
    write_line(kernel, "%s i = %sblockIdx.x * blockDim.x + threadIdx.x;", index,
               *index == 'l' ? "1LL * " : "");
    write_line(kernel, "if (i >= %s)\n        return;", count);
    if (uses(kernel, "row"))
        write_line(kernel, "%s row = i / %s;", index, columns);
    if (uses(kernel, "col"))
        write_line(kernel, "%s col = i %% %s;", index, columns);
    const Component *first = target->type->components->pdata[0];
    if (uses(kernel, "random"))
        write_line(kernel, "%s<%s> random{0x%" G_GINT64_MODIFIER "X, i};", export_helper(exporter, "Random"),
                   first->kind == SCALAR_REAL && first->size == 8 ? "double" : "float",
                   random_seed(target->name));
    export_line(exporter, "%s<<<%s(256, %s), 256>>>(%s);", kernel->name, export_helper(exporter, "cover"),
                export_count(exporter, target), kernel->arguments->str);
    export_call(exporter, "cudaGetLastError()");
    g_string_free(kernel->parameters, TRUE);
    g_string_free(kernel->arguments, TRUE);
}

static const char *number_type(Exporter *exporter, const Component *component)
{
    switch (component->kind) {
    case SCALAR_HALF: return "__half";
    case SCALAR_BFLOAT: return "__nv_bfloat16";
    case SCALAR_REAL: return component->size == 4 ? "float" : "double";
    default:
        return export_format(exporter, "%sint%d_t", component->kind == SCALAR_SIGNED ? "" : "u",
                             component->size * 8);
    }
}

static bool is_short_real(const Component *component)
{
    return component->kind == SCALAR_HALF || component->kind == SCALAR_BFLOAT;
}

void export_fill(Exporter *exporter, const Step *step, const PlanBuffer *buffer)
{
    Kernel kernel = kernel_start(exporter, step, buffer, "fill");
    kernel_open(&kernel, buffer->variable);
    const Component *first = buffer->type->components->pdata[0];
    const char *value = step->value.text;
    if (*first->name && *value != '{' && first->kind != SCALAR_OPAQUE)
        write_line(&kernel, "%s<%s>(%s[i], %s);", export_helper(exporter, "set_parts"),
                   number_type(exporter, first), kernel.pointer, value);
    else
        write_line(&kernel, is_short_real(first) ? "%s[i] = float(%s);" : "%s[i] = %s;", kernel.pointer,
                   value);
    g_string_append(exporter->kernels, "}\n");
    // Neither a later line on a nonblocking stream nor the host would wait for it.
    bool has_streams = exporter->input->schedule->streams->len > 1;
    if (has_streams || buffer->memory == BUFFER_PINNED)
        export_call(exporter, "cudaDeviceSynchronize()");
}

// The numbers of each element that the line compares.
static GPtrArray *compared_parts(Exporter *exporter, const Step *step, const PlanBuffer *buffer)
{
    GPtrArray *parts = g_ptr_array_new();
    const char *field = step->field.text ? export_format(exporter, ".%s", step->field.text) : "";
    EACH (Component, component, buffer->type->components)
        if (g_str_has_prefix(component->name, field) && strchr(".[", component->name[strlen(field)]))
            g_ptr_array_add(parts, component);
    return parts;
}

static const char *tolerance_of(Exporter *exporter, const Step *step, const Component *part)
{
    if (step->tolerance.text)
        return export_number(exporter, &step->tolerance);
    return is_short_real(part)         ? (part->kind == SCALAR_HALF ? "4e-3" : "3e-2")
           : part->kind != SCALAR_REAL ? "0"
           : part->size == 4           ? "1e-4"
                                       : "1e-10";
}

static void write_pairs(const Kernel *kernel, const GPtrArray *parts, const char *pairs)
{
    Exporter *exporter = kernel->exporter;
    const Step *step = kernel->step;
    const char *want = step->value.text, *field = step->field.text ? step->field.text : "";
    if (parts->len > 1 || *want == '{') {
        const char *whole = export_format(exporter, "std::decay_t<decltype(%s[i]%s%s)>", kernel->pointer,
                                          *field ? "." : "", field);
        write_line(kernel, "const %s %s = %s;", *want == '{' ? whole : "auto", local_name(kernel, "want"),
                   want);
        want = local_name(kernel, "want");
    }
    for (guint k = 0; k < parts->len; k++) {
        const Component *part = parts->pdata[k];
        const char *at = parts->len > 1 ? export_format(exporter, "%uLL * i + %u", parts->len, k) : "i";
        const char *one = parts->len > 1 ? export_format(exporter, "%s(%s, %u)",
                                                         export_helper(exporter, "part_of"), want, k)
                                         : want;
        // `==` holds a real to the value as the buffer would store it.
        if (!step->approximate && is_short_real(part))
            one = export_format(exporter, "float(%s(float(%s)))", number_type(exporter, part), one);
        else if (!step->approximate && part->size == 4 && part->kind == SCALAR_REAL)
            one = export_format(exporter, "float(%s)", one);
        write_line(kernel, "%s[%s].got = %s[i]%s;", pairs, at, kernel->pointer, part->name);
        write_line(kernel, "%s[%s].want = %s;", pairs, at, one);
    }
}

void export_expect(Exporter *exporter, const Step *step, const PlanBuffer *buffer, const char *verdict)
{
    g_autoptr(GPtrArray) parts = compared_parts(exporter, step, buffer);
    const Component *first = parts->len ? parts->pdata[0] : NULL;
    if (!first || first->kind == SCALAR_OPAQUE) {
        finding_add(exporter->findings, SEVERITY_ERROR, "unsupported", step->line,
                    "This expect cannot be exported, as the layout of %s is not known here.",
                    buffer->type->name);
        return;
    }
    // A double holds every smaller number exactly.
    const char *type = first->size == 8 && !step->approximate ? number_type(exporter, first) : "double";
    const char *pair = export_format(exporter, "%s<%s> *", export_helper(exporter, "Pair"), type);
    const char *pairs = export_name(exporter, export_format(exporter, "%s_pairs", buffer->name));
    const char *count = export_count(exporter, buffer);
    if (parts->len > 1)
        count = export_format(exporter, "size_t(%u) * %s", parts->len, export_factor(exporter, count));
    export_line(exporter, "%s%s;", pair, pairs);
    export_call(exporter, "cudaMalloc(&%s, %s * sizeof(*%s))", pairs, export_factor(exporter, count), pairs);
    Kernel kernel = kernel_start(exporter, step, buffer, "expect");
    add_parameter(&kernel, pair, local_name(&kernel, "pairs"), pairs);
    kernel_open(&kernel, true);
    write_pairs(&kernel, parts, local_name(&kernel, "pairs"));
    g_string_append(exporter->kernels, "}\n");
    const char *label = export_format(exporter, "%s%s%s %s %s", buffer->name, step->field.text ? "." : "",
                                      step->field.text ? step->field.text : "",
                                      step->approximate ? "~=" : "==", step->value.text);
    export_line(exporter, "%s &= %s(\"%s\", %s, %s%s%s);", verdict, export_helper(exporter, "all_match"),
                export_keep(exporter, g_strescape(label, NULL)), pairs, count, step->approximate ? ", " : "",
                step->approximate ? tolerance_of(exporter, step, first) : "");
}
