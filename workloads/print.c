#include "print.h"

#include "board.h"

enum { MOST_DIGITS = 10 };

void print_text(const char *text) {
    for (; *text; text++)
        console_put((uint8_t)*text);
}

void print_decimal(int32_t number, uint32_t decimals) {
    uint8_t digits[MOST_DIGITS];
    uint32_t count = 0;
    uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
    for (; rest || count <= decimals; rest /= 10)
        digits[count++] = (uint8_t)('0' + rest % 10);
    if (number < 0)
        console_put('-');
    while (count) {
        if (count == decimals)
            console_put('.');
        console_put(digits[--count]);
    }
}
