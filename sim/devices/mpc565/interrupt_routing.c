// The intermodule bus, which carries interrupt requests from the serial ports to the USIU. Each of
// its two devices is one register, and its state is that word.
#include "sim/devices/mpc565/modules.h"

enum { ILDSCI = 0x1F000000, ILDSCI_SHIFT = 24, LEVELS_FROM_7 = 0x01FFFFFF };

static uint32_t load(const struct device_call *call, uint32_t offset G_GNUC_UNUSED, uint32_t bits) {
    return *(const uint32_t *)call->state & bits;
}

static void store_level(const struct device_call *call, uint32_t offset G_GNUC_UNUSED,
                        uint32_t bits, uint32_t value) {
    uint32_t *level = call->state;
    *level = merge_bits(*level, bits & ILDSCI, value);
}

static void signal_at_level(const struct device_call *call, struct signals *signals) {
    const uint32_t *level = call->state;
    if (signals->lines)
        signals->bus_levels |= 0x80000000U >> (*level >> ILDSCI_SHIFT);
    signals->lines = 0;
}

static void signal_to_usiu(const struct device_call *call, struct signals *signals) {
    uint32_t *pending = call->state;
    *pending = signals->bus_levels;
    signals->lines = sipend_of_levels(*pending >> 24 | ((*pending & LEVELS_FROM_7) != 0));
}

// QDSCI_IL is the upper half of its word.
static uint32_t peek_level(const struct device_call *call, unsigned number G_GNUC_UNUSED) {
    return load(call, 0, ILDSCI) >> 16;
}

static void poke_level(const struct device_call *call, unsigned number G_GNUC_UNUSED,
                       uint32_t value) {
    store_level(call, 0, ILDSCI, value << 16);
}

static const struct device_register level_registers[] = {{"ildsci", .bits = ILDSCI >> 16}, {0}};
static const struct device_storage level_storage = {level_registers, .peek = peek_level,
                                                    .poke = poke_level};

const struct device_type sci_level_device = {
    .name = "sci level",
    .state_size = sizeof(uint32_t),
    .is_time_invariant = true,
    .load = load,
    .storage = &level_storage,
    .store = store_level,
    .signal = signal_at_level,
    .traits = LOAD_IS_PURE,
};

const struct device_type uimb_device = {
    .name = "uimb",
    .state_size = sizeof(uint32_t),
    .is_time_invariant = true,
    .load = load,
    .signal = signal_to_usiu,
    .traits = LOAD_IS_PURE,
};
