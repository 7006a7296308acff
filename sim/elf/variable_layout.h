// The numbers that a program's global and static variables consist of, from its debug information.
#ifndef SIM_ELF_VARIABLE_LAYOUT_H
#define SIM_ELF_VARIABLE_LAYOUT_H

#include "sim/elf/program.h"

// NUMBER_BITS is read as unsigned but is no quantity: bit fields, padding, a union, part of an
// integer.
enum number_kind { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT, NUMBER_BITS };

struct number_type {
    enum number_kind kind;
    unsigned bytes;
};

// Adjacent numbers of one type.
struct number_run {
    uint32_t address, count;
    struct number_type type;
};

// Returns runs that cover the span, in order, for the caller to free. Bytes that the program does
// not describe are unsigned. `*why_unknown` is NULL unless their type exists but cannot be read;
// then it continues "the debug information", and says how to build the program instead.
GArray *program_numbers(const struct program *program, struct span span, const char **why_unknown);
// The same, but NULL unless the debug information describes all of the span.
GArray *program_declared_numbers(const struct program *program, struct span span);

#endif
