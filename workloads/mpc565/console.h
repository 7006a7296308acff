/* Polled console output on the MPC565's first serial port, SCI1. */
#ifndef WORKLOADS_MPC565_CONSOLE_H
#define WORKLOADS_MPC565_CONSOLE_H

#include <stdint.h>

struct sci {
    uint16_t baud;
    uint16_t control;
    uint16_t status;
    uint16_t data;
};

#define SCI1 ((volatile struct sci *)0x305008)

enum { SCI_CONTROL_TE = 0x8, SCI_STATUS_TDRE = 0x100 };

static inline void console_open(void) {
    SCI1->control = SCI_CONTROL_TE;
}

static inline void console_put(uint8_t character) {
    while (!(SCI1->status & SCI_STATUS_TDRE)) {
    }
    SCI1->data = character;
}

#endif
