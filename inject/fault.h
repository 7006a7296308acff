// What a fault does to a machine.
#ifndef INJECT_FAULT_H
#define INJECT_FAULT_H

#include "inject/results.h"
#include "sim/machine.h"

// The word of the site's place with its `index`th bit flipped. It may be the word as it is.
static inline struct change fault_change(const struct machine *machine, const struct site *site,
                                         unsigned index) {
    uint32_t bit = 1U << (site->first_bit + index) % 32;
    if (site->place == PLACE_PC)
        bit &= machine->system->core->pc_mask;
    return (struct change){site->place, machine_get(machine, site->place) ^ bit};
}

#endif
