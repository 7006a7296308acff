#include "report.h"

#include "board.h"

void report(const uint32_t *words, uint32_t count, uint32_t words_per_line) {
    static const uint8_t digits[] = "0123456789abcdef";
    uint32_t column = 0;
    console_open();
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = words[i];
#pragma GCC unroll 8
        for (int shift = 28; shift >= 0; shift -= 4)
            console_put(digits[(word >> shift) & 0xF]);
        if (++column == words_per_line) {
            console_put('\n');
            column = 0;
        }
    }
}
