/* Critical sections on a Nios II. They nest, and the compiler moves no access across them. */
#ifndef WORKLOADS_DE0_NANO_CRITICAL_H
#define WORKLOADS_DE0_NANO_CRITICAL_H

#include <stdint.h>

enum { STATUS_PIE = 1 };

/* Returns what interrupts_restore() needs. */
static inline uint32_t interrupts_disable(void) {
    uint32_t status;
    __asm__ volatile("rdctl %0, status\n\twrctl status, zero" : "=r"(status) : : "memory");
    return status;
}

static inline void interrupts_restore(uint32_t status) {
    __asm__ volatile("wrctl status, %0" : : "r"(status) : "memory");
}

static inline void interrupts_enable(void) {
    interrupts_restore(STATUS_PIE);
}

#endif
