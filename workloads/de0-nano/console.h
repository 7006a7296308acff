/* Polled console output on the de0-nano board's JTAG UART. */
#ifndef WORKLOADS_DE0_NANO_CONSOLE_H
#define WORKLOADS_DE0_NANO_CONSOLE_H

#include <stdint.h>

struct jtag_uart {
    uint32_t data;
    uint32_t control;
};

#define JTAG_UART ((volatile struct jtag_uart *)0x04001000)

enum { JTAG_UART_WSPACE_SHIFT = 16 };

/* The port is ready from reset. */
static inline void console_open(void) {
}

/* The io forms of load and store go past the data cache. */
static inline void console_put(uint8_t character) {
    while ((uint32_t)__builtin_ldwio(&JTAG_UART->control) >> JTAG_UART_WSPACE_SHIFT == 0) {
    }
    __builtin_stwio(&JTAG_UART->data, character);
}

#endif
