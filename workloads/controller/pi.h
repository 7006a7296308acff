/* A proportional-integral controller of a motor's speed. */
#ifndef WORKLOADS_CONTROLLER_PI_H
#define WORKLOADS_CONTROLLER_PI_H

#include "real.h"

/* Volatile, as the plant reads and writes them between two steps. */
extern volatile real reference;   /* The wanted speed, in revolutions a minute. */
extern volatile real measurement; /* The actual one. */
extern volatile real command;     /* The drive, in per cent. */

/* One loop: computes `command` from the other two. */
void control_step(void);

#endif
