// Loads and stores of every kind: misaligned, to devices, and to nowhere.
#ifndef SIM_BUS_H
#define SIM_BUS_H

#include "sim/machine.h"

// Each gives the cycles that it waited, or BUS_REFUSED with nothing changed.
enum { BUS_REFUSED = -1 };

int bus_load(struct machine *machine, uint32_t address, unsigned bytes, uint32_t *value);
int bus_store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value);

// These go to the first device that has ports.
uint32_t bus_read_port(struct machine *machine, enum cpu_port port);
void bus_write_port(struct machine *machine, enum cpu_port port, uint32_t value);

struct shortcut bus_find_shortcut(struct machine *machine, uint32_t address, unsigned bytes);

// Whether a load from a device gives the same value in every state and does nothing else, and
// whether a store to it does nothing but send its low byte to the console.
static inline const struct shortcut *bus_shortcut(struct machine *machine, uint32_t address,
                                                  unsigned bytes) {
    struct shortcut *shortcut = &machine->shortcuts[(address ^ address >> 4) % SHORTCUT_COUNT];
    if (G_UNLIKELY(shortcut->address != address || shortcut->bytes != bytes))
        *shortcut = bus_find_shortcut(machine, address, bytes);
    return shortcut;
}

#endif
