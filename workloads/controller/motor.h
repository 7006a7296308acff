/* The built-in plant: a motor that follows its drive with a first-order lag. */
#ifndef WORKLOADS_CONTROLLER_MOTOR_H
#define WORKLOADS_CONTROLLER_MOTOR_H

#include "real.h"

/* The speed one loop later. */
real motor_step(real speed, real drive, uint32_t loop);

#endif
