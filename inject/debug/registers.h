// A core's registers by GDB's numbers, and words in the core's byte order.
#ifndef INJECT_DEBUG_REGISTERS_H
#define INJECT_DEBUG_REGISTERS_H

#include "isa/gdb_view.h"
#include "sim/location.h"

struct gdb_register {
    char name[16];
    const struct gdb_run *run;
    const struct register_info *info; // NULL for one that holds no state.
    unsigned bytes;
};

// Of struct gdb_register, by number.
GArray *gdb_registers_list(const struct arch *arch);
// The target description of that list. The caller frees it.
char *gdb_registers_describe(const struct arch *arch, const GArray *registers);

// Where in the register's bytes its word at that place is.
unsigned gdb_word_offset(const struct arch *arch, const struct register_info *info, uint32_t place);

uint32_t word_from_bytes(const struct arch *arch, const uint8_t bytes[4]);
void word_to_bytes(const struct arch *arch, uint32_t word, uint8_t bytes[4]);

#endif
