// Parses and formats numbers as people type and read them.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

// Accepts decimal, with or without the commas of GROUPED, or hexadecimal after 0x. A leading zero
// does not mean octal.
bool number_parse(const char *text, uint64_t *number);
// Also accepts a negative number, which becomes its two's complement. Returns false if the number
// does not fit in `bytes`.
bool number_parse_sized(const char *text, unsigned bytes, uint64_t *number);
// 95%, 95 and 0.95 mean the same, and give 0.95.
bool number_parse_share(const char *text, double least, double most, double *share);

struct number_text {
    char text[32];
};

// 1234567 as "1,234,567". The result lasts until the end of the full expression.
#define GROUPED(number) (number_grouped(number).text)
struct number_text number_grouped(uint64_t number);
// To four significant digits, like "0.001235", "12.35" or "1,234,567", and without final zeros.
#define SIGNIFICANT(number) (number_significant(number).text)
struct number_text number_significant(double number);
// Inserts the commas into a whole number of any length, which may have a sign.
void number_group_digits(GString *number);

// Returns text like "0.4 s", "3 min 20 s" or "5 h 12 min". The caller frees it.
char *describe_seconds(double seconds);

#endif
