// The codes that protect a 32-bit word of a memory or a cache: even parity, and a Hsiao (39,32)
// code, which corrects any single error and detects any double one (SECDED).
#ifndef SIM_MEMORY_ECC_H
#define SIM_MEMORY_ECC_H

#include <stdint.h>

enum ecc_code { ECC_NONE, ECC_PARITY, ECC_SECDED };

// It ends with NULL.
extern const char *const ecc_code_names[];

struct protection {
    enum ecc_code code;
    uint64_t scrub_cycles; // The scrubber reads each word once in this time. 0 if there is none.
};

static inline unsigned ecc_check_bit_count(enum ecc_code code) {
    return code == ECC_SECDED ? 7 : code == ECC_PARITY;
}

static inline uint32_t ecc_check_mask(enum ecc_code code) {
    return (1U << ecc_check_bit_count(code)) - 1;
}

// Returns the check bits.
uint32_t ecc_encode(enum ecc_code code, uint32_t data);

// What the decoder believes. With more errors than the code can handle, the first two are wrong.
enum ecc_finding { ECC_CLEAN, ECC_CORRECTED, ECC_UNCORRECTABLE };

// Applies any correction to `data`.
enum ecc_finding ecc_decode(enum ecc_code code, uint32_t *data, uint32_t check);

// The first cycle from `now` on at which the scrubber reads the word with that index among
// `words`, or UINT64_MAX. It goes through them in order, at an even pace, from cycle 0.
uint64_t protection_next_scrub(struct protection protection, uint32_t index, uint32_t words,
                               uint64_t now);

#endif
