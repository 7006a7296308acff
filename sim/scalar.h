// The predecoding interpreter for one machine.
#ifndef SIM_SCALAR_H
#define SIM_SCALAR_H

#include "sim/machine.h"

// Runs to the limit, or up to the first instruction that needs machine_step.
void scalar_run(struct machine *machine, struct limit limit);

#endif
