// A loaded module: its variables have memory at once, and each kernel is decoded when first asked for.
#pragma once

#include "runtime/cpu/memory.h"
#include "runtime/cpu/program.h"

struct DeviceModule {
    Ptx *ptx;
    const Architecture *architecture;
    GHashTable *variables; // name to Allocation
    GHashTable *programs;  // kernel's name to Program
    u64 code_address;
    bool spaces_arrays; // for a strict probe
};

cudaError_t module_load(GBytes *ptx, const Architecture *architecture, Memory *memory, DeviceModule **loaded);
void module_unload(DeviceModule *module, Memory *memory);
// NULL if it has no such kernel.
Program *module_program(DeviceModule *module, const char *symbol);
// Of a global or constant variable, or of a function. False if the module defines no such thing.
bool module_address_of(const DeviceModule *module, const char *symbol, u64 *address);
