// The program's kernels and device variables, by the host addresses that stand for them. A split program's
// come with its job; the code that nvcc makes registers its own.
#include "runtime/compile/symbols.h"
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"

static bool module_is_stale, has_managed;

DeviceModule *program_module(void)
{
    ProgramSetup *setup = &program.setup;
    if (module_is_stale) {
        program.device->unload_module(program.device, setup->module);
        program.device->load_module(program.device, setup->parts[PROGRAM_CUBIN], setup->parts[PROGRAM_PTX],
                                    &setup->module);
    }
    module_is_stale = false;
    return setup->module;
}

Kernel *kernel_register(const void *key, KernelInfo *info, DeviceModule *module)
{
    Kernel *kernel = g_hash_table_lookup(program.kernels, info);
    if (!kernel) {
        kernel =
            g_memdup2(&(Kernel){info, module, .shared_limit = SHARED_WITHOUT_OPTIN - info->static_shared},
                      sizeof *kernel);
        g_hash_table_insert(program.kernels, info, kernel);
    }
    g_hash_table_insert(program.kernels, (void *)key, kernel);
    return kernel;
}

void kernel_register_symbol(const void *key, const char *symbol)
{
    EACH (KernelInfo, info, program.setup.job->kernels)
        if (g_str_equal(info->symbol, symbol))
            kernel_register(key, info, NULL);
}

void variable_register(const void *key, const char *name, const char *symbol, int line)
{
    g_hash_table_insert(
        program.variables, (void *)key,
        g_memdup2(&(DeviceVariable){g_strdup(name), g_strdup(symbol), .line = line}, sizeof(DeviceVariable)));
}

Allocation *variable_allocation(DeviceVariable *variable)
{
    Address address;
    size_t bytes;
    if (variable->allocation ||
        program.device->find_variable(program.device, program_module(), variable->symbol, &address, &bytes) !=
            cudaSuccess)
        return variable->allocation;
    variable->allocation = ops_borrow(program.ops, variable->line, address, bytes, variable->name, 1);
    variable->allocation->kind = variable->is_managed ? MEMORY_MANAGED : MEMORY_DEVICE;
    g_autofree char *type = variable->line ? sites_declared_type(variable->name, variable->line) : NULL;
    allocation_set_type(variable->allocation, element_type_named(type));
    return variable->allocation;
}

// Loading the module again gives its variables their first values, but would move those that the host holds.
void kernels_reset(void)
{
    GHashTableIter each;
    DeviceVariable *variable;
    for (g_hash_table_iter_init(&each, program.variables);
         g_hash_table_iter_next(&each, NULL, (void **)&variable);)
        variable->allocation = NULL;
    Kernel *kernel;
    for (g_hash_table_iter_init(&each, program.kernels);
         g_hash_table_iter_next(&each, NULL, (void **)&kernel);)
        *kernel = (Kernel){kernel->info, kernel->module,
                           .shared_limit = SHARED_WITHOUT_OPTIN - kernel->info->static_shared};
    module_is_stale = !has_managed;
}

// From then on its address in host code is the device's, so that is its key too.
static void *bind_managed(DeviceVariable *variable)
{
    variable->is_managed = has_managed = true;
    const Allocation *allocation = variable_allocation(variable);
    void *address = allocation ? (void *)allocation->address : NULL;
    g_hash_table_insert(program.variables, address, variable);
    return address;
}

void *warpbox_managed(const char *name)
{
    GHashTableIter each;
    DeviceVariable *variable;
    for (g_hash_table_iter_init(&each, program.variables);
         g_hash_table_iter_next(&each, NULL, (void **)&variable);)
        if (g_str_equal(variable->name, name))
            return bind_managed(variable);
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's
void **__cudaRegisterFatBinary(void *)
{
    return (void **)&program;
}

void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}

char __cudaInitModule(void **)
{
    return true;
}

// These are called with more arguments than they need.
void __cudaRegisterFunction(void **, const void *key, char *, const char *symbol)
{
    kernel_register_symbol(key, symbol);
}

void __cudaRegisterVar(void **, const void *key, char *, const char *symbol)
{
    g_autofree char *name = symbol_signature(symbol);
    variable_register(key, name, symbol, 0);
}

void __cudaRegisterManagedVar(void **handle, void **host_pointer, char *unused, const char *symbol)
{
    __cudaRegisterVar(handle, host_pointer, unused, symbol);
    *host_pointer = bind_managed(g_hash_table_lookup(program.variables, host_pointer));
}
// NOLINTEND(bugprone-reserved-identifier)
