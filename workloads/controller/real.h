/* The controller's numbers: floats or, when FIXED_POINT is defined, words with 16 fraction bits.
 * Both add, subtract and compare with C's operators. */
#ifndef WORKLOADS_CONTROLLER_REAL_H
#define WORKLOADS_CONTROLLER_REAL_H

#include <stdint.h>

#ifdef FIXED_POINT

typedef int32_t real;

/* For constants that are not negative. */
#define REAL(constant) ((real)(65536 * (constant) + 0.5))

/* By halves, as the core cannot give a product's upper word. It rounds down. */
static inline real real_multiply(real a, real b) {
    uint32_t a_fraction = (uint32_t)a & 0xFFFF;
    uint32_t b_fraction = (uint32_t)b & 0xFFFF;
    return (real)((uint32_t)(a >> 16) * (uint32_t)b + a_fraction * (uint32_t)(b >> 16) +
                  (a_fraction * b_fraction >> 16));
}

static inline int32_t real_to_thousandths(real number) {
    return real_multiply(number, 1000);
}

#else

typedef float real;

#define REAL(constant) ((real)(constant))

static inline real real_multiply(real a, real b) {
    return a * b;
}

static inline int32_t real_to_thousandths(real number) {
    return (int32_t)(number * 1000);
}

#endif

#endif
