// A seeded order of the numbers below a size, any of which can be had without the others.
// Its first N are a uniform sample without replacement.
#ifndef INJECT_ANALYSIS_SHUFFLE_H
#define INJECT_ANALYSIS_SHUFFLE_H

#include <stdint.h>

uint64_t shuffle_nth(uint64_t size, uint64_t seed, uint64_t position);

// SplitMix64's finaliser (Steele, Lea and Flood, 2014).
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

#endif
