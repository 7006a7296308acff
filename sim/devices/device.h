// Memory-mapped devices. A device's state is plain data inside the machine's, and starts as zeros.
//
// Registers are aligned words. `bits` tells which of a word's bits a narrower access covers.
#ifndef SIM_DEVICES_DEVICE_H
#define SIM_DEVICES_DEVICE_H

#include "sim/load/board.h"

struct machine;

struct device_call {
    struct machine *machine;
    const struct device *device;
    void *state;
};

struct device_type {
    const char *name;
    size_t state_size;
    uint32_t (*load)(const struct device_call *call, uint32_t offset, uint32_t bits);
    void (*store)(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value);
    // These are optional, and let the interpreters go on without a careful step.
    // Whether those bits read the same in every state, and reading them does nothing.
    bool (*is_constant)(const struct device *device, uint32_t offset, uint32_t bits);
    // Whether a store to them does nothing but print its low byte, in every state.
    bool (*only_prints)(const struct device *device, uint32_t offset, uint32_t bits);
};

// Sends a byte to the console.
void device_print(const struct device_call *call, uint8_t byte);

static inline uint32_t merge_bits(uint32_t old, uint32_t bits, uint32_t value) {
    return (old & ~bits) | (value & bits);
}

extern const struct device_type sci_device;

#endif
