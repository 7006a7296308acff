/* The SHA-1 message digest, for messages shorter than 512 MB. */
#ifndef WORKLOADS_SHA1_H
#define WORKLOADS_SHA1_H

#include <stdint.h>

enum { SHA1_WORDS = 5 };

void sha1(const uint8_t *message, uint32_t size, uint32_t result[SHA1_WORDS]);

#endif
