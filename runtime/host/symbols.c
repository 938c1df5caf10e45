#include "runtime/host/symbols.h"

#include <elf.h>

static const void *part(GBytes *library, uint64_t offset, uint64_t size)
{
    return g_bytes_get_region(library, 1, offset, size);
}

GArray *elf_symbols(GBytes *library)
{
    GArray *symbols = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    const Elf64_Ehdr *header = part(library, 0, sizeof *header);
    const Elf64_Shdr *sections =
        header ? part(library, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
    for (int i = 0; sections && i < header->e_shnum; i++) {
        if (sections[i].sh_type != SHT_SYMTAB || sections[i].sh_link >= header->e_shnum)
            continue;
        const Elf64_Shdr *strings = &sections[sections[i].sh_link];
        const Elf64_Sym *table = part(library, sections[i].sh_offset, sections[i].sh_size);
        const char *names = part(library, strings->sh_offset, strings->sh_size);
        for (size_t k = 0; table && names && k < sections[i].sh_size / sizeof *table; k++) {
            int type = ELF64_ST_TYPE(table[k].st_info);
            bool is_undefined =
                table[k].st_shndx == SHN_UNDEF && ELF64_ST_BIND(table[k].st_info) == STB_GLOBAL;
            if (table[k].st_name >= strings->sh_size ||
                !(is_undefined ||
                  (table[k].st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_OBJECT))))
                continue;
            ElfSymbol symbol = {names + table[k].st_name,
                                is_undefined       ? SYMBOL_UNDEFINED
                                : type == STT_FUNC ? SYMBOL_FUNCTION
                                                   : SYMBOL_VARIABLE,
                                table[k].st_value};
            g_array_append_val(symbols, symbol);
        }
    }
    return symbols;
}
