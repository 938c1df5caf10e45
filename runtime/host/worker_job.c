// Ties the host half's stubs and variables to the device's, in the job that a worker runs.
#include "runtime/compile/symbols.h"
#include "runtime/cudart/job.h"
#include "runtime/host/compiler.h"
#include "runtime/host/program.h"
#include "runtime/host/symbols.h"
#include "runtime/source/host_text.h"

static void stub_free(Stub *stub)
{
    g_free(stub->signature);
    g_free(stub);
}

// The marker of f is `_ZZ`, f's own mangling less its `_Z`, `E`, and the marker's name.
GPtrArray *program_stubs(GBytes *library)
{
    GPtrArray *stubs = g_ptr_array_new_with_free_func((GDestroyNotify)stub_free);
    g_autoptr(GArray) symbols = elf_symbols(library);
    g_autofree char *ending = g_strdup_printf("E%zu" KERNEL_MARKER, strlen(KERNEL_MARKER));
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < symbols->len; i++) {
        ElfSymbol *function = &g_array_index(symbols, ElfSymbol, i);
        if (function->kind == SYMBOL_FUNCTION)
            g_hash_table_insert(functions, (char *)function->name, function);
    }
    for (guint i = 0; i < symbols->len; i++) {
        const ElfSymbol *marker = &g_array_index(symbols, ElfSymbol, i);
        if (!g_str_has_prefix(marker->name, "_ZZ") || !g_str_has_suffix(marker->name, ending))
            continue;
        g_autofree char *mangled =
            g_strdup_printf("_Z%.*s", (int)(strlen(marker->name) - strlen(ending) - 3), marker->name + 3);
        Stub stub = {symbol_signature(mangled), marker->offset, 0};
        const ElfSymbol *function = g_hash_table_lookup(functions, mangled);
        if (function || (function = g_hash_table_lookup(functions, stub.signature)))
            stub.function = function->offset;
        g_ptr_array_add(stubs, g_memdup2(&stub, sizeof stub));
    }
    return stubs;
}

static void add_symbol(ProgramJob *job, uint64_t offset, const char *symbol, const char *name, int line)
{
    HostSymbol *added = host_symbol_new();
    *added = (HostSymbol){(int64_t)offset, g_strdup(symbol), g_strdup(name), line};
    g_ptr_array_add(job->symbols, added);
}

// int64_t is `long` to the C++ compiler and `long long` to NVRTC.
static char *with_one_long(const char *signature)
{
    GString *text = g_string_new(signature);
    g_string_replace(text, "long long", "long", 0);
    return g_string_free(text, FALSE);
}

static void add_symbols(const Build *build, ProgramJob *job)
{
    g_autoptr(GHashTable) exact = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) alike = names_new();
    EACH (KernelInfo, kernel, build->report->kernels) {
        g_hash_table_insert(exact, kernel->signature, kernel);
        g_hash_table_insert(alike, with_one_long(kernel->signature), kernel);
    }
    EACH (Stub, stub, build->program->stubs) {
        g_autofree char *loose = with_one_long(stub->signature);
        const KernelInfo *kernel = g_hash_table_lookup(exact, stub->signature);
        kernel = kernel ? kernel : g_hash_table_lookup(alike, loose);
        if (kernel)
            add_symbol(job, stub->marker, kernel->symbol, NULL, 0);
        if (kernel && stub->function)
            add_symbol(job, stub->function, kernel->symbol, NULL, 0);
    }
    const PtxSummary *summary = build->kernels.compiled->summary;
    g_autoptr(GArray) symbols = elf_symbols(program_host_result(build)->library);
    for (guint i = 0; summary->variables->len && i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        g_autoptr(GString) name = g_string_new(NULL);
        g_autofree char *readable =
            symbol->kind == SYMBOL_VARIABLE ? symbol_signature(symbol->name) : g_strdup("");
        g_string_replace(g_string_assign(name, readable), "warpbox_shadow_", "", 1);
        const PtxVariable *variable = *readable ? ptx_variable_named(summary, name->str) : NULL;
        const char *base = strrchr(name->str, ':') ? strrchr(name->str, ':') + 1 : name->str;
        // NVRTC keeps plain constants as variables too, but they are no symbols.
        if (!variable || unit_find(build->unit, base, SIDE_BOTH, SHAPE_DATA).declaration)
            continue;
        Found found = unit_find(build->unit, base, SIDE_DEVICE, SHAPE_DATA);
        add_symbol(job, symbol->offset, variable->symbol, name->str,
                   found.outline == build->unit->source->outline ? found.outline->code[found.name].line : 0);
    }
}

Message *program_job_message(const Build *build, const Compiled *code, int store_half,
                             const GPtrArray *previous)
{
    const CompileResult *host = build->program->nvcc_reason ? code->result : program_host_result(build);
    g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func(host_symbol_type.free);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(lines, g_bytes_get_data(host->lines, NULL),
                        g_bytes_get_size(host->lines) / sizeof(double));
    const GArray *source_lines = build->program->source_lines;
    for (guint i = 0; !build->program->nvcc_reason && i < lines->len / 2; i++) {
        LineRow *row = &g_array_index(lines, LineRow, i);
        if (row->line >= 1 && row->line <= source_lines->len)
            row->line = g_array_index(source_lines, int, (int)row->line - 1);
    }
    // Only borrowed, to be written out.
    ProgramJob job = {*build->request, build->report->kernels,           symbols,    lines,
                      *build->facts,   program_check_needs(build, NULL), store_half, (GPtrArray *)previous};
    if (!build->program->nvcc_reason)
        add_symbols(build, &job);
    Message *message = message_new("program", 0, &program_job_type, &job);
    message_attach(message, code->result->cubin);
    message_attach(message, code->result->ptx);
    message_attach(message, host->library);
    return message;
}
