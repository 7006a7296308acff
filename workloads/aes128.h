/* Encryption with AES-128 (FIPS 197), a byte at a time as on a small microcontroller. */
#ifndef WORKLOADS_AES128_H
#define WORKLOADS_AES128_H

#include <stdint.h>

enum { AES128_BLOCK_BYTES = 16, AES128_BLOCK_WORDS = 4, AES128_ROUND_KEY_BYTES = 176 };

void aes128_expand_key(const uint8_t key[AES128_BLOCK_BYTES],
                       uint8_t round_keys[AES128_ROUND_KEY_BYTES]);

/* `plain` and `cipher` may be the same block. */
void aes128_encrypt(const uint8_t round_keys[AES128_ROUND_KEY_BYTES],
                    const uint8_t plain[AES128_BLOCK_BYTES], uint8_t cipher[AES128_BLOCK_BYTES]);

#endif
