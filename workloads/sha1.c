#include "sha1.h"

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16, ROUNDS = 80, BIT_COUNT_BYTES = 8, END_MARK = 0x80 };

/* A macro, as a function would cost a call per rotation at -O0. */
#define ROTATE_LEFT(word, bits) ((word) << (bits) | (word) >> (32 - (bits)))

/* Fills a block from the message at `offset`, then with the end mark and zeros. */
static void sha1_load(uint32_t block[BLOCK_WORDS], const uint8_t *message, uint32_t size,
                      uint32_t offset) {
    for (int i = 0; i < BLOCK_WORDS; i++) {
        uint32_t word = 0;
        for (uint32_t end = offset + 4; offset < end; offset++) {
            word <<= 8;
            if (offset < size)
                word |= message[offset];
            else if (offset == size)
                word |= END_MARK;
        }
        block[i] = word;
    }
}

static void sha1_expand(uint32_t schedule[ROUNDS]) {
    for (int t = BLOCK_WORDS; t < ROUNDS; t++) {
        uint32_t word = schedule[t - 3] ^ schedule[t - 8] ^ schedule[t - 14] ^ schedule[t - 16];
        schedule[t] = ROTATE_LEFT(word, 1);
    }
}

static void sha1_compress(uint32_t state[SHA1_WORDS], const uint32_t schedule[ROUNDS]) {
    uint32_t a = state[0];
    uint32_t b = state[1];
    uint32_t c = state[2];
    uint32_t d = state[3];
    uint32_t e = state[4];
    for (int t = 0; t < ROUNDS; t++) {
        uint32_t sum = ROTATE_LEFT(a, 5) + e + schedule[t];
        if (t < 20)
            sum += ((b & c) | (~b & d)) + 0x5A827999;
        else if (t < 40)
            sum += (b ^ c ^ d) + 0x6ED9EBA1;
        else if (t < 60)
            sum += ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
        else
            sum += (b ^ c ^ d) + 0xCA62C1D6;
        e = d;
        d = c;
        c = ROTATE_LEFT(b, 30);
        b = a;
        a = sum;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
}

void sha1(const uint8_t *message, uint32_t size, uint32_t result[SHA1_WORDS]) {
    uint32_t schedule[ROUNDS];
    uint32_t blocks = (size + BIT_COUNT_BYTES) / BLOCK_BYTES + 1;
    result[0] = 0x67452301;
    result[1] = 0xEFCDAB89;
    result[2] = 0x98BADCFE;
    result[3] = 0x10325476;
    result[4] = 0xC3D2E1F0;
    for (uint32_t block = 0; block < blocks; block++) {
        sha1_load(schedule, message, size, block * BLOCK_BYTES);
        if (block == blocks - 1)
            schedule[BLOCK_WORDS - 1] = size * 8;
        sha1_expand(schedule);
        sha1_compress(result, schedule);
    }
}
