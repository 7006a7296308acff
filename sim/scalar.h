// The predecoding interpreter for one machine.
#ifndef SIM_SCALAR_H
#define SIM_SCALAR_H

#include "sim/machine.h"

// Chooses the quickest of the interpreter's handlers that suits the operation at that place.
void scalar_choose_handler(const struct map *map, uint32_t place, struct op *op);

// Runs to the limit, or up to the first instruction that needs machine_step.
void scalar_run(struct machine *machine, struct limit limit);

#endif
