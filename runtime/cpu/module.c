#include "runtime/cpu/module.h"

#include "runtime/cpu/decode/decode.h"

constexpr Address CODE_START = 0x1000'0000'0000;
enum { CODE_SPACING = 1 << 20 };

bool module_address_of(const DeviceModule *module, const char *symbol, u64 *address)
{
    const Allocation *variable = g_hash_table_lookup(module->variables, symbol);
    const PtxFunction *function = g_hash_table_lookup(module->ptx->function_named, symbol);
    if (variable)
        *address = variable->address;
    else if (function)
        *address = module->code_address + function->index;
    return variable || function;
}

// value = number | mask "(" value ")" | (symbol | "generic" "(" symbol ")") ["+" number]
static bool read_value(const DeviceModule *module, Scanner *scanner, const PtxType *type, u64 *value)
{
    bool negative = scanner_accept(scanner, "-");
    if (g_ascii_isdigit(scanner_peek(scanner))) {
        *value = ptx_literal(scanner->token->str, negative, type);
        scanner_advance(scanner);
        if (!scanner_accept(scanner, "("))
            return true;
        u64 mask = *value;
        if (!mask || !read_value(module, scanner, type, value))
            return false;
        *value = (*value & mask) >> __builtin_ctzll(mask);
        return scanner_accept(scanner, ")");
    }
    bool generic = scanner_accept(scanner, "generic") && scanner_accept(scanner, "(");
    if (!module_address_of(module, scanner_take(scanner), value) ||
        (generic && !scanner_accept(scanner, ")")))
        return false;
    if (scanner_accept(scanner, "+"))
        *value += scanner_take_integer(scanner);
    return true;
}

static bool initialise(const DeviceModule *module, const PtxVariable *variable)
{
    const Allocation *allocation = g_hash_table_lookup(module->variables, variable->name);
    g_auto(Scanner) scanner = scanner_open(variable->initialiser, module->ptx->names);
    size_t element_bytes = variable->type->bits / 8;
    for (size_t offset = 0; scanner_peek(&scanner) != ';';) {
        if (scanner_accept(&scanner, ",") || scanner_accept(&scanner, "{") || scanner_accept(&scanner, "}"))
            continue;
        u64 value;
        if (offset + element_bytes > allocation->bytes ||
            !read_value(module, &scanner, variable->type, &value))
            return false;
        memcpy(allocation->host + offset, &value, element_bytes);
        offset += element_bytes;
    }
    return true;
}

static cudaError_t place_variables(DeviceModule *module, Memory *memory)
{
    const GArray *variables = module->ptx->variables;
    for (guint i = 0; i < variables->len; i++) {
        const PtxVariable *variable = &g_array_index(variables, PtxVariable, i);
        if (variable->space != SPACE_GLOBAL || variable->external ||
            g_hash_table_contains(module->variables, variable->name))
            continue;
        Allocation *allocation =
            memory_allocate(memory, variable->managed ? MEMORY_MANAGED : MEMORY_DEVICE, variable->bytes);
        if (!allocation)
            return cudaErrorMemoryAllocation;
        memset(allocation->host, 0, allocation->bytes);
        allocation->symbol = variable->name;
        g_hash_table_insert(module->variables, (char *)variable->name, allocation);
    }
    for (guint i = 0; i < variables->len; i++) {
        const PtxVariable *variable = &g_array_index(variables, PtxVariable, i);
        if (variable->initialiser && g_hash_table_contains(module->variables, variable->name) &&
            !initialise(module, variable))
            return cudaErrorInvalidPtx;
    }
    return cudaSuccess;
}

cudaError_t module_load(GBytes *ptx, const Architecture *architecture, Memory *memory, DeviceModule **loaded)
{
    static int loaded_so_far;
    Ptx *parsed = ptx_parse(ptx);
    if (!parsed)
        return cudaErrorInvalidPtx;
    DeviceModule *module = g_new(DeviceModule, 1);
    *module = (DeviceModule){
        .ptx = parsed,
        .architecture = architecture,
        .variables = g_hash_table_new(g_str_hash, g_str_equal),
        .programs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)program_free),
        .code_address = CODE_START + (u64)g_atomic_int_add(&loaded_so_far, 1) * CODE_SPACING,
    };
    cudaError_t status = place_variables(module, memory);
    if (status == cudaSuccess)
        *loaded = module;
    else
        module_unload(module, memory);
    return status;
}

void module_unload(DeviceModule *module, Memory *memory)
{
    g_autoptr(GList) variables = g_hash_table_get_values(module->variables);
    for (const GList *link = variables; link; link = link->next)
        memory_release(memory, ((const Allocation *)link->data)->address);
    g_hash_table_unref(module->variables);
    g_hash_table_unref(module->programs);
    ptx_free(module->ptx);
    g_free(module);
}

Program *module_program(DeviceModule *module, const char *symbol)
{
    const PtxFunction *kernel = g_hash_table_lookup(module->ptx->function_named, symbol);
    if (!kernel || !kernel->is_kernel || !kernel->body)
        return NULL;
    if (!g_hash_table_contains(module->programs, symbol))
        g_hash_table_insert(module->programs, (char *)kernel->name, program_decode(module, kernel));
    return g_hash_table_lookup(module->programs, symbol);
}
