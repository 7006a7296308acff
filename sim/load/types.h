// The types of a program's variables, from its debug information.
#ifndef SIM_LOAD_TYPES_H
#define SIM_LOAD_TYPES_H

#include "sim/load/program.h"

enum number_kind { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT };

struct number_type {
    enum number_kind kind;
    unsigned bytes;
};

// Of the number at an address in a global or static variable, an array's element or a structure's
// member. False, with `*type` unchanged, when the program does not say.
bool program_number_type(const struct program *program, uint32_t address, struct number_type *type);

#endif
