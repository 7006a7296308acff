// Numbers as people type and read them.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <inttypes.h>
#include <stdbool.h>

// Decimal, also as GROUPED writes it, or hexadecimal after 0x. A leading zero does not mean octal.
bool number_parse(const char *text, uint64_t *number);
// Also a negative number, as its two's complement. False when it does not fit in `bytes`.
bool number_parse_sized(const char *text, unsigned bytes, uint64_t *number);

struct number_text {
    char text[32];
};

// 1234567 as "1,234,567". The result lasts until the end of the full expression.
#define GROUPED(number) (number_grouped(number).text)
struct number_text number_grouped(uint64_t number);

#endif
