/* The message that the hash workloads digest. Both variables are initialised data, so that
 * `--set` can patch them. */
#ifndef WORKLOADS_INPUT_H
#define WORKLOADS_INPUT_H

#include <stdint.h>

enum { INPUT_CAPACITY = 1100, INPUT_WORDS = INPUT_CAPACITY / 4 };

#define LENGTH_UP_TO_NUL UINT32_MAX

extern uint8_t input[INPUT_CAPACITY];
extern uint32_t length;

/* The message's size in bytes. Ends the program if `length` exceeds the capacity. */
uint32_t input_size(void);

/* Copies the words that hold the message's first `size` bytes. */
void input_copy(uint32_t copy[INPUT_WORDS], uint32_t size);

#endif
