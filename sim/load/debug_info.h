// A program's DWARF, opened with libdw. It belongs to one thread.
#ifndef SIM_LOAD_DEBUG_INFO_H
#define SIM_LOAD_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "sim/load/program.h"

struct debug_info {
    char *bytes; // A copy of the file, as libelf may write to it.
    Elf *elf;
    Dwarf *dwarf; // NULL when the program has none.
};

struct debug_info *debug_info_new(const struct program *program);
void debug_info_free(struct debug_info *info);
DEFINE_OWNED(debug_info)

// Moves `*unit`, which is NULL at first, to the next compilation unit. False after the last.
bool debug_info_next_unit(const struct debug_info *info, Dwarf_CU **unit, Dwarf_Die *root);

// The linker leaves the records of a function that it drops, at address 0, where a board may well
// have other code.
bool debug_info_is_dropped(const struct program *program, Dwarf_Die *function);

#endif
