/* zlib's CRC-32 of the first `length` of `bytes`, a bit at a time. Its candidates are those that
 * `flipsim place --suggest` gave. */
#include <flipsim/assert.h>

#include "board.h"
#include "scatter.h"

enum { CAPACITY = 100 };

#define BYTE(n) (SCATTER(n) % 256)

uint8_t bytes[CAPACITY] = {HUNDRED(BYTE, 0)};
uint32_t length = 32;
uint32_t digest;

__attribute__((noinline)) void crc(uint32_t count) {
    uint32_t sum = UINT32_MAX;
    FLIPSIM_SAVE(crc_counter_16, uint32_t crc_counter_16 = 0);
    for (uint32_t i = 0; i < count; i++) {
        FLIPSIM_ASSERT(crc_loop_16, FLIPSIM_OPAQUE(i) < FLIPSIM_OPAQUE(count));
        FLIPSIM_ASSERT(crc_counter_16, FLIPSIM_OPAQUE(i) == crc_counter_16);
        FLIPSIM_SAVE(crc_counter_16, crc_counter_16 = FLIPSIM_OPAQUE(crc_counter_16);
                     crc_counter_16++);
        uint8_t byte = bytes[i];
        FLIPSIM_SAVE(crc_read_17, uint8_t crc_read_17 = bytes[FLIPSIM_OPAQUE(i)]);
        FLIPSIM_ASSERT(crc_read_17, FLIPSIM_OPAQUE(byte) == crc_read_17);
        FLIPSIM_SAVE(crc_set_18, uint32_t crc_set_18 = FLIPSIM_OPAQUE(sum);
                     crc_set_18 ^= FLIPSIM_OPAQUE(byte));
        sum ^= byte;
        FLIPSIM_ASSERT(crc_set_18, FLIPSIM_OPAQUE(sum) == crc_set_18);
        FLIPSIM_SAVE(crc_counter_19, int crc_counter_19 = 0);
        for (int bit = 0; bit < 8; bit++) {
            FLIPSIM_ASSERT(crc_loop_19, FLIPSIM_OPAQUE(bit) < 8);
            FLIPSIM_ASSERT(crc_counter_19, FLIPSIM_OPAQUE(bit) == crc_counter_19);
            FLIPSIM_SAVE(crc_counter_19, crc_counter_19 = FLIPSIM_OPAQUE(crc_counter_19);
                         crc_counter_19++);
            FLIPSIM_SAVE(crc_set_20,
                         uint32_t crc_set_20 =
                             FLIPSIM_OPAQUE(sum) >> 1 ^ (-(FLIPSIM_OPAQUE(sum) & 1) & 0xEDB88320U));
            sum = sum >> 1 ^ (-(sum & 1) & 0xEDB88320U);
            FLIPSIM_ASSERT(crc_set_20, FLIPSIM_OPAQUE(sum) == crc_set_20);
        }
    }
    FLIPSIM_SAVE(crc_set_22, uint32_t crc_set_22 = ~FLIPSIM_OPAQUE(sum));
    digest = ~sum;
    FLIPSIM_ASSERT(crc_set_22, FLIPSIM_OPAQUE(digest) == crc_set_22);
}

int main(void) {
    if (length > CAPACITY) {
        FLIPSIM_ASSERT(main_if_26, FLIPSIM_OPAQUE(length) > CAPACITY);
        return EXIT_LENGTH_TOO_LARGE;
    }
    crc(length);
    return 0;
}
