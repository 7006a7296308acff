/* Words as bytes, most significant first, so that both boards compute the same. */
#ifndef WORKLOADS_BIG_ENDIAN_H
#define WORKLOADS_BIG_ENDIAN_H

#include <stdint.h>

static inline void words_from_bytes(const uint8_t *bytes, uint32_t *words, uint32_t word_count) {
    for (uint32_t i = 0; i < word_count; i++, bytes += 4)
        words[i] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 |
                   bytes[3];
}

static inline void bytes_from_words(const uint32_t *words, uint8_t *bytes, uint32_t word_count) {
    for (uint32_t i = 0; i < word_count; i++)
        for (int shift = 24; shift >= 0; shift -= 8)
            *bytes++ = (uint8_t)(words[i] >> shift);
}

#endif
