// NVRTC writes one statement a line, so this reads lines and needs no grammar.
#include "runtime/compile/ptx_summary.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/compile/ptx_printing.h"
#include "runtime/compile/symbols.h"
#include "runtime/source/device_text.h"

#define SYMBOL_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$"

typedef struct {
    PtxSummary *summary;
    KernelInfo *kernel;   // being read
    const char *function; // in the PTX, the name of the last .func
    bool in_parameters, callee_next, has_line;
    int main_file, constant_bytes;
    bool grid_sync_in_function;
    GHashTable *unused; // from a symbol to its variable, until a later line has it
} Reader;

static int capped(double number)
{
    return (int)fmin(fmax(number, 0), INT_MAX);
}

static int number_after(const char *line, const char *word)
{
    const char *found = strstr(line, word);
    return found ? (int)strtol(found + strlen(word), NULL, 10) : 0;
}

static int number_before(const char *line, const char *words)
{
    const char *found = strstr(line, words);
    while (found && found > line && g_ascii_isdigit(found[-1]))
        found--;
    return found ? (int)strtol(found, NULL, 10) : 0;
}

static char *symbol_at(const char *text)
{
    text += strspn(text, " \t");
    return g_strndup(text, strspn(text, SYMBOL_CHARACTERS));
}

// Of a declaration such as `.param .align 8 .b8 name[16]`: where its name begins, and its bytes.
static const char *read_declared(const char *line, int *element_bytes, int *bytes)
{
    const char *name = line;
    *element_bytes = 1;
    for (; *name == '.' || g_ascii_isdigit(*name); name += strspn(name, " \t")) {
        if (*name == '.' && name[1] && strchr("busf", name[1]) && g_ascii_isdigit(name[2]))
            *element_bytes = (int)CLAMP(strtol(name + 2, NULL, 10) / 8, 1, 16);
        name += strcspn(name, " \t");
    }
    const char *after = name + strspn(name, SYMBOL_CHARACTERS);
    *bytes = capped(*element_bytes * (*after == '[' ? g_ascii_strtod(after + 1, NULL) : 1));
    return name;
}

static void read_parameter(KernelInfo *kernel, const char *line)
{
    int alignment, bytes;
    read_declared(line, &alignment, &bytes);
    // After .ptr, an alignment is that of what the parameter points to.
    if (!strstr(line, ".ptr"))
        alignment = MAX(alignment, number_after(line, ".align "));
    guint count = kernel->parameter_sizes->len;
    double end = !count ? 0
                        : g_array_index(kernel->parameter_offsets, double, count - 1) +
                              g_array_index(kernel->parameter_sizes, double, count - 1);
    double offset = ceil(end / alignment) * alignment, size = bytes;
    g_array_append_val(kernel->parameter_offsets, offset);
    g_array_append_val(kernel->parameter_sizes, size);
}

static void variable_free(PtxVariable *variable)
{
    g_free(variable->symbol);
    g_free(variable->name);
    g_free(variable);
}

static void read_variable(Reader *reader, const char *line, const char *in_ptx)
{
    int element_bytes, bytes;
    g_autofree char *symbol = symbol_at(read_declared(line, &element_bytes, &bytes));
    if (strstr(line, ".const "))
        reader->constant_bytes = capped((double)reader->constant_bytes + bytes);
    if (*symbol == '$' || g_str_has_prefix(symbol, "__unnamed_"))
        return;
    const char *equals = strchr(line, '=');
    PtxVariable *variable = g_new0(PtxVariable, 1);
    variable->name = symbol_signature(symbol);
    variable->initializer = equals ? in_ptx + (equals + 1 - line) : NULL;
    variable->holds_addresses = equals && strpbrk(equals, "_($");
    variable->symbol = g_steal_pointer(&symbol);
    g_ptr_array_add(reader->summary->variables, variable);
    g_hash_table_insert(reader->unused, variable->symbol, variable);
    if (!ptx_variable_named(reader->summary, variable->name))
        g_hash_table_insert(reader->summary->by_name, variable->name, variable);
}

// Each word is ended in place for its look-up, and then put back.
static void read_uses(Reader *reader, char *line)
{
    for (char *at = line; *at && g_hash_table_size(reader->unused);) {
        char *word = at;
        while (g_ascii_isalnum(*at) || *at == '_' || *at == '$')
            at++;
        char after = *at;
        *at = '\0';
        void *variable;
        if (*word && !g_ascii_isdigit(*word) &&
            g_hash_table_steal_extended(reader->unused, word, NULL, &variable))
            ((PtxVariable *)variable)->is_used = true;
        *at = after;
        at += after != '\0';
    }
}

static void begin_kernel(Reader *reader, const char *after_entry)
{
    KernelInfo *kernel = reader->kernel = kernel_info_new();
    kernel->symbol = symbol_at(after_entry);
    kernel->signature = symbol_signature(kernel->symbol);
    kernel->name = signature_name(kernel->signature);
    reader->in_parameters = true;
    reader->has_line = false;
    g_ptr_array_add(reader->summary->kernels, kernel);
}

static void read_kernel_line(Reader *reader, const char *line)
{
    KernelInfo *kernel = reader->kernel;
    if (reader->callee_next)
        g_hash_table_insert(reader->summary->last_calls, g_strdup(kernel->symbol), symbol_at(line));
    reader->callee_next = false;
    if (*line == '{') {
        reader->in_parameters = false;
    } else if (*line == ';' && reader->in_parameters) {
        g_ptr_array_remove(reader->summary->kernels, g_steal_pointer(&reader->kernel)); // only a prototype
    } else if (reader->in_parameters && g_str_has_prefix(line, ".param")) {
        read_parameter(kernel, line);
    } else if (g_str_has_prefix(line, ".maxntid") || g_str_has_prefix(line, ".reqntid")) {
        kernel->bound_threads = 1;
        for (const char *side = strchr(line, ' '); side; side = strchr(side + 1, ','))
            kernel->bound_threads = capped(kernel->bound_threads * g_ascii_strtod(side + 1, NULL));
    } else if (!reader->has_line && g_str_has_prefix(line, ".loc") && g_ascii_isspace(line[4])) {
        char *after_file;
        bool in_main = strtol(line + 4, &after_file, 10) == reader->main_file;
        kernel->line = in_main ? (int)strtol(after_file, NULL, 10) : 0;
        reader->has_line = true;
    } else if (g_str_has_prefix(line, "call")) {
        const char *rest = line + strcspn(line, " \t");
        g_autofree char *callee = symbol_at(rest);
        reader->callee_next = !*callee && !strchr(rest, '(');
        if (*callee)
            g_hash_table_insert(reader->summary->last_calls, g_strdup(kernel->symbol),
                                g_steal_pointer(&callee));
    } else if (strstr(line, "%envreg")) {
        kernel->cooperative = true;
    }
}

static void read_line(Reader *reader, const char *line, const char *in_ptx)
{
    const char *entry = *line == '.' ? strstr(line, ".entry ") : NULL;
    if (entry) {
        begin_kernel(reader, entry + strlen(".entry "));
    } else if (*line == '.' && strstr(line, ".func ")) {
        reader->kernel = NULL;
        reader->function = strstr(in_ptx, ".func ") + strlen(".func ");
        reader->summary->uses_heap |= g_str_has_prefix(line, ".extern") && strstr(line, " malloc");
        reader->grid_sync_in_function |= strstr(line, "grid_group4sync") != NULL;
    } else if (*line == '.' && (strstr(line, ".global ") || strstr(line, ".const ")) && strchr(line, ';')) {
        read_variable(reader, line, in_ptx);
    } else if (reader->kernel) {
        read_kernel_line(reader, line + strspn(line, " \t"));
    } else if (reader->function && g_str_has_suffix(line, PACKER_MARK)) {
        g_hash_table_add(reader->summary->packers, symbol_at(reader->function));
    }
}

static int main_file_number(const char *ptx, const char *source_name)
{
    g_autofree char *ending = g_strconcat("/", source_name, "\"", NULL);
    for (const char *line = ptx; (line = strstr(line, "\t.file\t")); line++)
        if (g_strstr_len(line, strchrnul(line, '\n') - line, ending))
            return number_after(line, "\t.file\t");
    return 1;
}

static void read_assembler_report(PtxSummary *summary, const char *log)
{
    static const char heading[] = "Function properties for ";
    g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
    g_autoptr(GHashTable) by_symbol = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (KernelInfo, each, summary->kernels)
        g_hash_table_insert(by_symbol, each->symbol, each);
    KernelInfo *kernel = NULL;
    for (GStrv line = lines; *line; line++) {
        if (strstr(*line, heading)) {
            kernel = g_hash_table_lookup(by_symbol, strstr(*line, heading) + strlen(heading));
        } else if (kernel && strstr(*line, " bytes stack frame")) {
            kernel->local = number_before(*line, " bytes stack frame");
            kernel->spill_stores = number_before(*line, " bytes spill stores");
            kernel->spill_loads = number_before(*line, " bytes spill loads");
        } else if (kernel && strstr(*line, ": Used ")) {
            kernel->registers = number_after(*line, ": Used ");
            kernel->barriers = number_before(*line, " barriers");
            kernel->static_shared = number_before(*line, " bytes smem");
            kernel->local = MAX(kernel->local, number_before(*line, " bytes cumulative stack size"));
        }
    }
}

static int by_line(const void *a, const void *b)
{
    return (*(KernelInfo *const *)a)->line - (*(KernelInfo *const *)b)->line;
}

PtxSummary *ptx_summarize(GBytes *ptx, const char *log, const char *source_name)
{
    PtxSummary *summary = g_new0(PtxSummary, 1);
    *summary = (PtxSummary){.ptx = g_bytes_ref(ptx),
                            .kernels = g_ptr_array_new_with_free_func(kernel_info_type.free),
                            .variables = g_ptr_array_new_with_free_func((GDestroyNotify)variable_free),
                            .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                            .packers = names_new(),
                            .last_calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    const char *text = g_bytes_get_size(ptx) ? g_bytes_get_data(ptx, NULL) : "";
    g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {.summary = summary, .unused = unused, .main_file = main_file_number(text, source_name)};
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *start = text, *end; *start; start = *end ? end + 1 : end) {
        end = strchrnul(start, '\n');
        g_string_append_len(g_string_truncate(line, 0), start, end - start);
        read_uses(&reader, line->str);
        read_line(&reader, line->str, start);
    }
    int printf_calls = ptx_printf_calls(text);
    EACH (KernelInfo, kernel, summary->kernels) {
        kernel->constant = reader.constant_bytes;
        kernel->printf_calls = printf_calls;
        kernel->cooperative |= reader.grid_sync_in_function;
    }
    read_assembler_report(summary, log);
    g_ptr_array_sort(summary->kernels, by_line);
    return summary;
}

void ptx_summary_free(PtxSummary *summary)
{
    g_hash_table_unref(summary->last_calls);
    g_hash_table_unref(summary->packers);
    g_hash_table_unref(summary->by_name);
    g_ptr_array_unref(summary->kernels);
    g_ptr_array_unref(summary->variables);
    g_bytes_unref(summary->ptx);
    g_free(summary);
}

const PtxVariable *ptx_variable_named(const PtxSummary *summary, const char *name)
{
    return g_hash_table_lookup(summary->by_name, name);
}

void ptx_initial_bytes(const PtxSummary *summary, const char *symbol, void *bytes, size_t size)
{
    const PtxVariable *variable = ptx_variable_named(summary, symbol);
    const char *at = variable && variable->initializer ? strchr(variable->initializer, '{') : NULL;
    for (size_t i = 0; at && (*at == '{' || *at == ',') && i < size; i++) {
        char *after;
        ((guint8 *)bytes)[i] = (guint8)strtol(at + 1, &after, 10);
        at = after;
    }
}
