/* Console output by Linux's write(), for comparing flipsim with qemu-user on one file. */
#ifndef WORKLOADS_LINUX_CONSOLE_H
#define WORKLOADS_LINUX_CONSOLE_H

#include <stdint.h>

int write(int descriptor, const void *bytes, uint32_t count);

static inline void console_open(void) {
}

static inline void console_put(uint8_t character) {
    write(1, &character, 1);
}

#endif
