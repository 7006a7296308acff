/* Text and decimal numbers on the console, once it is open. */
#ifndef WORKLOADS_PRINT_H
#define WORKLOADS_PRINT_H

#include <stdint.h>

void print_text(const char *text);

/* Prints number / 10^decimals, with that many digits after the point. `decimals` is at most 9. */
void print_decimal(int32_t number, uint32_t decimals);

#endif
