#include "sim/memory/ecc.h"

#include <stdbool.h>
#include <stddef.h>

const char *const ecc_code_names[] = {"none", "parity", "secded", NULL};

// The check bits that each data bit takes part in. These are the 35 sets of three, in order,
// without 0x07, 0x38 and 0x43, so that each check bit covers 13 or 14 data bits.
static const uint8_t columns[32] = {
    0x0B, 0x0D, 0x0E, 0x13, 0x15, 0x16, 0x19, 0x1A, 0x1C, 0x23, 0x25, 0x26, 0x29, 0x2A, 0x2C, 0x31,
    0x32, 0x34, 0x45, 0x46, 0x49, 0x4A, 0x4C, 0x51, 0x52, 0x54, 0x58, 0x61, 0x62, 0x64, 0x68, 0x70};

uint32_t ecc_encode(enum ecc_code code, uint32_t data) {
    if (code != ECC_SECDED)
        return code == ECC_PARITY && __builtin_parity(data);
    uint32_t check = 0;
    for (; data; data &= data - 1)
        check ^= columns[__builtin_ctz(data)];
    return check;
}

enum ecc_finding ecc_decode(enum ecc_code code, uint32_t *data, uint32_t check) {
    uint32_t syndrome = ecc_encode(code, *data) ^ check;
    if (syndrome == 0)
        return ECC_CLEAN;
    if (code != ECC_SECDED)
        return ECC_UNCORRECTABLE;
    for (unsigned bit = 0; bit < 32; bit++) {
        if (columns[bit] == syndrome) {
            *data ^= 1U << bit;
            return ECC_CORRECTED;
        }
    }
    bool is_in_check_bit = !(syndrome & (syndrome - 1));
    return is_in_check_bit ? ECC_CORRECTED : ECC_UNCORRECTABLE;
}

uint64_t protection_next_scrub(struct protection protection, uint32_t index, uint32_t words,
                               uint64_t now) {
    uint64_t period = protection.scrub_cycles;
    if (period == 0)
        return UINT64_MAX;
    uint64_t phase = (uint64_t)((unsigned __int128)index * period / words);
    uint64_t cycle = now - now % period + phase;
    return cycle >= now ? cycle : cycle + period;
}
