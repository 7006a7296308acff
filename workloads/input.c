/* These loops go by words and use `register`: a plain strlen() at -O0 would cost a third as much
 * as the CRC itself. */
#include "input.h"

#include "board.h"

typedef uint32_t __attribute__((may_alias)) input_word;

_Alignas(input_word) uint8_t input[INPUT_CAPACITY] =
    "One flipped bit may crash a program, hang it, vanish unseen, "
    "or quietly spoil the answer it prints.";
uint32_t length = LENGTH_UP_TO_NUL;

static uint32_t text_size(void) {
    register const input_word *next = (const input_word *)input;
    register const input_word *end = next + INPUT_WORDS;
    register uint32_t ones = 0x01010101;
    register uint32_t top_bits = 0x80808080;
    for (; next != end; next++) {
        register uint32_t word = *next;
        /* Subtracting one turns a byte's top bit on only if that byte, or a lower one, is NUL. */
        if ((word - ones) & ~word & top_bits)
            break;
    }
    register const uint8_t *last = (const uint8_t *)next;
    while (last != (const uint8_t *)end && *last)
        last++;
    return (uint32_t)(last - input);
}

uint32_t input_size(void) {
    if (length == LENGTH_UP_TO_NUL)
        return text_size();
    if (length > INPUT_CAPACITY)
        _exit(EXIT_LENGTH_TOO_LARGE);
    return length;
}

void input_copy(uint32_t copy[INPUT_WORDS], uint32_t size) {
    register const input_word *from = (const input_word *)input;
    register uint32_t *to = copy;
    for (register const uint32_t *end = copy + (size + 3) / 4; to != end; to++, from++)
        *to = *from;
}
