// A number in a register or in memory, which --log and --task-id name.
#ifndef INJECT_OBSERVE_QUANTITY_H
#define INJECT_OBSERVE_QUANTITY_H

#include "sim/load/types.h"
#include "sim/machine.h"

struct quantity {
    const struct register_info *info; // NULL for memory.
    uint32_t address;
    struct number_type type;
    uint32_t count; // Of an array.
};

// A location, then perhaps a type: command, r3:int32, 0x3f7000:16:float. Without one, the type is
// that of the debug information, or else unsigned.
bool quantity_parse(const struct system *system, const char *text, struct quantity *quantity,
                    GError **error);

// These access the machine as the host does, in the core's byte order.
uint64_t memory_read_number(struct machine *machine, struct span span);
void memory_write_number(struct machine *machine, struct span span, uint64_t number);
uint64_t quantity_read_bits(const struct quantity *quantity, struct machine *machine,
                            uint32_t element);
double quantity_read(const struct quantity *quantity, struct machine *machine, uint32_t element);

#endif
