/* The CRC-32 of zlib, gzip and Ethernet. */
#ifndef WORKLOADS_CRC32_H
#define WORKLOADS_CRC32_H

#include <stdint.h>

enum { CRC32_WORDS = 1 };

void crc32(const uint8_t *message, uint32_t size, uint32_t result[CRC32_WORDS]);

#endif
