/* zlib's CRC-32 of the first `length` of `bytes`, half a byte at a time. Its candidates are those
 * that `flipsim place --suggest` gave. */
#include "board.h"
#include "scatter.h"
#include <flipsim/assert.h>

enum { CAPACITY = 100 };

#define BYTE(n) (SCATTER(n) % 256)
#define SHIFT(crc) ((crc) >> 1 ^ ((crc) % 2 ? 0xEDB88320U : 0))
#define REMAINDER(n) SHIFT(SHIFT(SHIFT(SHIFT(n))))

static const uint32_t remainders[] = {FIVE(REMAINDER, 0U), FIVE(REMAINDER, 5U),
                                      FIVE(REMAINDER, 10U), REMAINDER(15U)};

uint8_t bytes[CAPACITY] = {HUNDRED(BYTE, 0)};
uint32_t length = 64;
uint32_t digest;

__attribute__((noinline)) void crc(uint32_t count) {
    uint32_t sum = UINT32_MAX;
    FLIPSIM_SAVE(crc_counter_21, uint32_t crc_counter_21 = 0);
    for (uint32_t i = 0; i < count; i++) {
        FLIPSIM_ASSERT(crc_loop_21, FLIPSIM_OPAQUE(i) < FLIPSIM_OPAQUE(count));
        FLIPSIM_ASSERT(crc_counter_21, FLIPSIM_OPAQUE(i) == crc_counter_21);
        FLIPSIM_SAVE(crc_counter_21, crc_counter_21 = FLIPSIM_OPAQUE(crc_counter_21);
                     crc_counter_21++);
        uint8_t byte = bytes[i];
        FLIPSIM_SAVE(crc_read_22, uint8_t crc_read_22 = bytes[FLIPSIM_OPAQUE(i)]);
        FLIPSIM_ASSERT(crc_read_22, FLIPSIM_OPAQUE(byte) == crc_read_22);
        FLIPSIM_SAVE(crc_set_23, uint32_t crc_set_23 = FLIPSIM_OPAQUE(sum);
                     crc_set_23 ^= FLIPSIM_OPAQUE(byte));
        sum ^= byte;
        FLIPSIM_ASSERT(crc_set_23, FLIPSIM_OPAQUE(sum) == crc_set_23);
        uint32_t low = remainders[sum % 16];
        FLIPSIM_SAVE(crc_read_24, uint32_t crc_read_24 = remainders[FLIPSIM_OPAQUE(sum) % 16]);
        FLIPSIM_ASSERT(crc_read_24, FLIPSIM_OPAQUE(low) == crc_read_24);
        FLIPSIM_SAVE(crc_set_25,
                     uint32_t crc_set_25 = FLIPSIM_OPAQUE(sum) >> 4 ^ FLIPSIM_OPAQUE(low));
        sum = sum >> 4 ^ low;
        FLIPSIM_ASSERT(crc_set_25, FLIPSIM_OPAQUE(sum) == crc_set_25);
        uint32_t high = remainders[sum % 16];
        FLIPSIM_SAVE(crc_read_26, uint32_t crc_read_26 = remainders[FLIPSIM_OPAQUE(sum) % 16]);
        FLIPSIM_ASSERT(crc_read_26, FLIPSIM_OPAQUE(high) == crc_read_26);
        FLIPSIM_SAVE(crc_set_27,
                     uint32_t crc_set_27 = FLIPSIM_OPAQUE(sum) >> 4 ^ FLIPSIM_OPAQUE(high));
        sum = sum >> 4 ^ high;
        FLIPSIM_ASSERT(crc_set_27, FLIPSIM_OPAQUE(sum) == crc_set_27);
    }
    FLIPSIM_SAVE(crc_set_29, uint32_t crc_set_29 = ~FLIPSIM_OPAQUE(sum));
    digest = ~sum;
    FLIPSIM_ASSERT(crc_set_29, FLIPSIM_OPAQUE(digest) == crc_set_29);
}

int main(void) {
    if (length > CAPACITY) {
        FLIPSIM_ASSERT(main_if_33, FLIPSIM_OPAQUE(length) > CAPACITY);
        return EXIT_LENGTH_TOO_LARGE;
    }
    crc(length);
    return 0;
}
