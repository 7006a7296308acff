// Where a program's functions keep their variables, from its debug information.
#ifndef SIM_LOAD_LOCALS_H
#define SIM_LOAD_LOCALS_H

#include "sim/load/program.h"

struct locals *locals_new(const struct program *program);
void locals_free(struct locals *locals);
DEFINE_OWNED(locals)

// A function is named by the address of its first instruction.
bool locals_know_function(const struct locals *locals, uint32_t function);

struct local {
    const char *name;
    // In a frame: from the stack pointer as it was on entering the function.
    int32_t offset;
    uint32_t size;
    // In a general register: while the PC is from `start` to before `end`.
    unsigned number;
    uint32_t start, end;
};

// These give NULL when there is none. The first does so too where variables share a slot.
const struct local *locals_in_frame(const struct locals *locals, uint32_t function, int32_t offset);
const struct local *locals_in_register(const struct locals *locals, uint32_t function, uint32_t pc,
                                       unsigned number);

#endif
