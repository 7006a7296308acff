/* Printing a result, which makes it part of a campaign's default outputs. */
#ifndef WORKLOADS_REPORT_H
#define WORKLOADS_REPORT_H

#include <stdint.h>

/* Prints eight hex digits for each word, and a newline after every `words_per_line` of them. */
void report(const uint32_t *words, uint32_t count, uint32_t words_per_line);

#endif
