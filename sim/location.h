// Registers, memory and code, as users name them.
//
//     digest    file.c:count    buffer+4    0x3f7000:16    0x100..0x180    .data    r9    sp
#ifndef SIM_LOCATION_H
#define SIM_LOCATION_H

#include "sim/load/program.h"

struct span {
    uint32_t address, size;
};

static inline bool span_holds(struct span span, uint32_t address) {
    return address - span.address < span.size;
}

struct location {
    const struct register_info *info; // NULL for memory.
    struct span span;
    const struct symbol *symbol; // If the name began with one.
    bool is_code;
};

// A register's name wins over a symbol's. An address alone means four bytes.
bool location_parse(const struct program *program, const char *text, struct location *location,
                    GError **error);
// The same without registers.
bool location_parse_memory(const struct program *program, const char *text,
                           struct location *location, GError **error);

// The program counter, which the architectures' lists leave out.
extern const struct register_info pc_register;

#endif
