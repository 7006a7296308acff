// A probe is some bits of one slot. Registers and spans of memory are turned into probes once, so
// that reading and comparing them after each run is quick.
#ifndef SIM_MACHINE_COMPARED_BITS_H
#define SIM_MACHINE_COMPARED_BITS_H

#include "sim/machine/cache_contents.h"

struct probe {
    uint32_t slot, bits;
    uint32_t value; // What those bits are compared with.
};

// These append to an array of probes, with values of zero. The span must be in memory.
void probes_add_span(GArray *probes, const struct map *map, struct span span);
void probes_add_register(GArray *probes, const struct register_info *info);
// The span, of at most 8 bytes, as a number in the core's byte order.
void probes_add_number(GArray *probes, const struct map *map, struct span span, uint64_t number);

// Sets the values to the machine's.
void probes_take_values(GArray *probes, const struct machine *machine);
// Reads them as the host does, so that the watcher sees it.
void probes_read(const GArray *probes, struct machine *machine);

static inline bool probes_match(const GArray *probes, const struct machine *machine) {
    const struct probe *list = (const struct probe *)probes->data;
    for (unsigned i = 0; i < probes->len; i++)
        if ((machine_peek(machine, list[i].slot) & list[i].bits) != list[i].value)
            return false;
    return true;
}

#endif
