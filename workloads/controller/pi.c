#include "pi.h"

volatile real reference = REAL(2000);
volatile real measurement = REAL(0);
volatile real command;

real proportional_gain = REAL(0.1);
real integral_gain = REAL(0.02);
real command_min = REAL(0);
real command_max = REAL(100);

real integral;

void control_step(void) {
    real error = reference - measurement;
    real next_integral = integral + real_multiply(integral_gain, error);
    real wanted = real_multiply(proportional_gain, error) + next_integral;

    /* Anti-windup: at a limit, the integral may only move away from it. */
    if (wanted > command_max) {
        wanted = command_max;
        if (error > 0)
            next_integral = integral;
    } else if (wanted < command_min) {
        wanted = command_min;
        if (error < 0)
            next_integral = integral;
    }
    integral = next_integral;
    command = wanted;
}
