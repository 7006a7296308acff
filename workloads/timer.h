/* A periodic interrupt. Each board's folder supplies it, in timer.c and interrupt.S. */
#ifndef WORKLOADS_TIMER_H
#define WORKLOADS_TIMER_H

#include <stdint.h>

/* Enables interrupts too. The period is 1 to 65,536 microseconds. */
void timer_start(uint32_t period_us);

/* Withdraws the request, which otherwise interrupts again at once. */
void timer_acknowledge(void);

/* The program defines this. It is called with interrupts disabled. */
void timer_interrupt(void);

#endif
