/* Chooses the algorithm that hash_plain.c and hash_ttr.c run. It is chosen at compile time, so
 * that no function pointer joins the fault space. */
#ifndef WORKLOADS_HASH_H
#define WORKLOADS_HASH_H

#if defined(HASH_CRC32)
#include "crc32.h"
#define HASH crc32
#define DIGEST_WORDS CRC32_WORDS
#elif defined(HASH_SHA1)
#include "sha1.h"
#define HASH sha1
#define DIGEST_WORDS SHA1_WORDS
#else
#error "Define HASH_CRC32 or HASH_SHA1"
#endif

#endif
