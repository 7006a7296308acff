// A word's slope is what each lap of a loop adds to it.
#ifndef SIM_LAPS_SLOPES_H
#define SIM_LAPS_SLOPES_H

#include "sim/machine.h"

enum { SLOPE_LIMIT = 24 };

struct slope {
    uint32_t place, step;
};

// Those that are not zero.
struct slopes {
    struct slope list[SLOPE_LIMIT];
    unsigned count;
};

// From what has changed since CHECKPOINT_LAP, apart from the counters. False if that is too much,
// or more than shared registers and memory.
bool slopes_measure(const struct machine *machine, struct slopes *slopes);
// Whether they look like those of counters, so that a proof is worth trying.
bool slopes_are_gentle(const struct slopes *slopes);

// That at the PC; NULL where a trigger or a stub does more, or there is no plain memory.
const struct op *lap_operation(struct machine *machine);

// Saves CHECKPOINT_LAP and runs one more lap of that many instructions, inside the limit. Gives how
// many after it are certain to go the same way with the same slopes. Registers that a lap
// writes before it reads lose theirs, so the last of those laps must really be run.
uint64_t slopes_prove(struct machine *machine, struct slopes *slopes, uint64_t instructions,
                      struct limit limit);

#endif
