// What a program's shared object holds and needs, from its symbol table.
#pragma once

#include "runtime/report/record.h"

typedef enum { SYMBOL_FUNCTION, SYMBOL_VARIABLE, SYMBOL_UNDEFINED } SymbolKind;

typedef struct {
    const char *name; // in the library's bytes
    SymbolKind kind;
    uint64_t offset;
} ElfSymbol;

// Of ElfSymbol, static ones too. The library must outlast the array.
GArray *elf_symbols(GBytes *library);
