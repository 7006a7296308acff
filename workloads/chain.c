/* A run of any length with one line of output. Each of `repeats` rounds encrypts, checks, sorts
 * and hashes what the round before left, so none can be skipped and no two are alike. */
#include "aes128.h"
#include "big_endian.h"
#include "crc32.h"
#include "report.h"
#include "sha1.h"
#include "sorts/sorts.h"

enum { RECORD_WORDS = 64, RECORD_BYTES = 4 * RECORD_WORDS };

uint32_t repeats = 1;
uint32_t digest[SHA1_WORDS];

static uint8_t record[RECORD_BYTES];

static void encrypt_under_digest(void) {
    uint8_t key[AES128_BLOCK_BYTES];
    uint8_t round_keys[AES128_ROUND_KEY_BYTES];
    bytes_from_words(digest, key, AES128_BLOCK_WORDS);
    aes128_expand_key(key, round_keys);
    for (int at = 0; at < RECORD_BYTES; at += AES128_BLOCK_BYTES)
        aes128_encrypt(round_keys, record + at, record + at);
}

/* The CRC takes the last word's place before the words are sorted. */
static void check_and_sort(void) {
    uint32_t words[RECORD_WORDS];
    words_from_bytes(record, words, RECORD_WORDS);
    crc32(record, RECORD_BYTES, &words[RECORD_WORDS - CRC32_WORDS]);
    merge_sort((int32_t *)words, RECORD_WORDS);
    bytes_from_words(words, record, RECORD_WORDS);
}

int main(void) {
    for (uint32_t round = 0; round < repeats; round++) {
        encrypt_under_digest();
        check_and_sort();
        sha1(record, RECORD_BYTES, digest);
    }
    report(digest, SHA1_WORDS, SHA1_WORDS);
    return 0;
}
