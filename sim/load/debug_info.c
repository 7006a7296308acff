#include "sim/load/debug_info.h"

#include <dwarf.h>

struct debug_info *debug_info_new(const struct program *program) {
    struct debug_info *info = g_new0(struct debug_info, 1);
    // libdw would open the path in that section, and a program may come from anyone's database.
    if (program_section(program, ".gnu_debugaltlink"))
        return info;
    size_t size;
    const void *file = g_bytes_get_data(program->file, &size);
    info->bytes = g_memdup2(file, size);
    info->elf = elf_memory(info->bytes, size);
    info->dwarf = dwarf_begin_elf(info->elf, DWARF_C_READ, NULL);
    return info;
}

void debug_info_free(struct debug_info *info) {
    if (!info)
        return;
    dwarf_end(info->dwarf);
    elf_end(info->elf);
    g_free(info->bytes);
    g_free(info);
}

bool debug_info_next_unit(const struct debug_info *info, Dwarf_CU **unit, Dwarf_Die *root) {
    return info->dwarf && dwarf_get_units(info->dwarf, *unit, unit, NULL, NULL, root, NULL) == 0;
}

bool debug_info_is_dropped(const struct program *program, Dwarf_Die *function) {
    Dwarf_Addr start;
    if (dwarf_tag(function) != DW_TAG_subprogram || dwarf_lowpc(function, &start) != 0 || start)
        return false;
    const char *name = dwarf_diename(function);
    const struct symbol *symbol = name ? program_symbol_named(program, name) : NULL;
    return !symbol || symbol->address != 0;
}
