/* Encrypts the first `blocks` of `plaintext` with AES-128, each on its own (ECB). */
#include "aes128.h"
#include "big_endian.h"
#include "board.h"
#include "report.h"
#include "scatter.h"
#include "uncleared.h"

enum { BLOCKS_CAPACITY = 25, TEXT_BYTES = BLOCKS_CAPACITY * AES128_BLOCK_BYTES };

#define BYTE(n) (uint8_t) SCATTER(n)

uint8_t key[AES128_BLOCK_BYTES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
uint8_t plaintext[TEXT_BYTES] = {HUNDRED(BYTE, 0), HUNDRED(BYTE, 100), HUNDRED(BYTE, 200),
                                 HUNDRED(BYTE, 300)};
uint32_t blocks = 2;

UNCLEARED uint8_t ciphertext[TEXT_BYTES];

static void report_block(const uint8_t *block) {
    uint32_t words[AES128_BLOCK_WORDS];
    words_from_bytes(block, words, AES128_BLOCK_WORDS);
    report(words, AES128_BLOCK_WORDS, AES128_BLOCK_WORDS);
}

int main(void) {
    uint8_t round_keys[AES128_ROUND_KEY_BYTES];
    if (blocks > BLOCKS_CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    uint32_t size = blocks * AES128_BLOCK_BYTES;
    aes128_expand_key(key, round_keys);
    for (uint32_t at = 0; at < size; at += AES128_BLOCK_BYTES)
        aes128_encrypt(round_keys, plaintext + at, ciphertext + at);
    for (uint32_t at = 0; at < size; at += AES128_BLOCK_BYTES)
        report_block(ciphertext + at);
    return 0;
}
