// The numbers in a register, in memory or in a device that --log, --feed or an environment names.
#ifndef INJECT_OBSERVE_NUMERIC_VARIABLE_H
#define INJECT_OBSERVE_NUMERIC_VARIABLE_H

#include "sim/elf/variable_layout.h"
#include "sim/machine/machine.h"

struct numeric_variable {
    const struct register_info *info; // NULL for memory.
    struct span span;
    bool is_code,
        is_device; // The user of a device must tap it; see sim/machine/device_register_hooks.h.
    uint32_t count;
    GArray *runs;            // The types of the numbers.
    const char *why_unknown; // See program_numbers.
};

// A location, perhaps with a type: command, r3:int32, 0x3f7000:16:float. Without one, each number
// has the type of the debug information, or else is unsigned.
bool numeric_variable_parse(const struct system *system, const char *text,
                            struct numeric_variable *variable, GError **error);
// The same, but it takes the PC too.
bool numeric_variable_parse_any(const struct system *system, const char *text,
                                struct numeric_variable *variable, GError **error);
void numeric_variable_clear(struct numeric_variable *variable);
typedef struct numeric_variable numeric_variable;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(numeric_variable, numeric_variable_clear)

// Refuses one whose types exist but cannot be read, as its numbers would be wrong.
bool numeric_variable_check_types(const struct numeric_variable *variable, GError **error);
struct number_type numeric_variable_type(const struct numeric_variable *variable, uint32_t element);
struct span numeric_variable_span(const struct numeric_variable *variable, uint32_t element);

// These access the machine as the host does, in the core's byte order. From a device they read what
// the program has stored, and write what it will load.
uint64_t memory_read_number(struct machine *machine, struct span span);
void memory_write_number(struct machine *machine, struct span span, uint64_t number);
uint64_t numeric_variable_read_bits(const struct numeric_variable *variable,
                                    struct machine *machine, uint32_t element);
double numeric_variable_read(const struct numeric_variable *variable, struct machine *machine,
                             uint32_t element);

// Between a number and its bits. An integer gets the nearest value that it can hold, and 0 for NaN.
double number_from_bits(struct number_type type, uint64_t bits);
uint64_t number_to_bits(struct number_type type, double value);

static inline int64_t number_extend_sign(struct number_type type, uint64_t bits) {
    uint64_t sign = (uint64_t)1 << (8 * type.bytes - 1) % 64;
    return (int64_t)((bits ^ sign) - sign);
}

#endif
