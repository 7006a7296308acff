// The MPC565's on-chip modules. Interrupt requests pass through them in this order, and each gives
// the signals' lines a new meaning:
//
//     sci_device          its own `line`, which may be any
//     sci_level_device    0x80000000 >> n for the levels 0 to 31 of the peripheral bus
//     uimb_device         SIPEND's bits
//     usiu_device         the core's inputs
#ifndef SIM_DEVICES_MPC565_MODULES_H
#define SIM_DEVICES_MPC565_MODULES_H

#include "sim/devices/device.h"

extern const struct device_type sci_level_device; // The register QDSCI_IL.
extern const struct device_type uimb_device;      // The register UIPEND.

// Its clock is the crystal, and its `line` the external interrupt. Its settings are more lines.
extern const struct device_type usiu_device;
enum { USIU_DECREMENTER_LINE, USIU_NON_MASKABLE_LINE, USIU_RESET_LINE };

// SIPEND's bits for a set of the levels 0 to 7, in which level n is 0x80 >> n.
static inline uint32_t sipend_of_levels(uint32_t levels) {
    uint32_t pending = 0;
    for (unsigned level = 0; levels && level < 8; level++)
        pending |= levels & 0x80U >> level ? 0x40000000U >> 2 * level : 0;
    return pending;
}

#endif
