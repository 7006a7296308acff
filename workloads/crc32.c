#include "crc32.h"

/* The table is built by the compiler, so it lies in flash and costs nothing at run time. A CRC is
 * linear: a byte's remainder is the exclusive or of its bits' remainders. The top bit's is the
 * reflected polynomial, and each lower bit's is one more step of the division. */
#define IF_BIT(byte, bit, remainder) ((((byte) >> (bit)) & 1U) * (remainder))
#define REMAINDER(byte)                                                                           \
    (IF_BIT(byte, 7, 0xEDB88320U) ^ IF_BIT(byte, 6, 0x76DC4190U) ^ IF_BIT(byte, 5, 0x3B6E20C8U) ^ \
     IF_BIT(byte, 4, 0x1DB71064U) ^ IF_BIT(byte, 3, 0x0EDB8832U) ^ IF_BIT(byte, 2, 0x076DC419U) ^ \
     IF_BIT(byte, 1, 0xEE0E612CU) ^ IF_BIT(byte, 0, 0x77073096U))
#define FOUR_FROM(n) REMAINDER(n), REMAINDER((n) + 1), REMAINDER((n) + 2), REMAINDER((n) + 3)
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#define SIXTY_FOUR_FROM(n) \
    SIXTEEN_FROM(n), SIXTEEN_FROM((n) + 16), SIXTEEN_FROM((n) + 32), SIXTEEN_FROM((n) + 48)

static const uint32_t remainders[256] = {SIXTY_FOUR_FROM(0U), SIXTY_FOUR_FROM(64U),
                                         SIXTY_FOUR_FROM(128U), SIXTY_FOUR_FROM(192U)};

void crc32(const uint8_t *message, uint32_t size, uint32_t result[CRC32_WORDS]) {
    uint32_t crc = UINT32_MAX;
    for (uint32_t i = 0; i < size; i++)
        crc = remainders[(crc ^ message[i]) & 0xFF] ^ (crc >> 8);
    result[0] = ~crc;
}
