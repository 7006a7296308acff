// The MPC565's serial interface, as a transmitter that is always ready.
#include "sim/devices/device.h"

enum { BAUD_AND_CONTROL = 0, STATUS_AND_DATA = 4 };
enum { STATUS_TDRE = 0x100, STATUS_TC = 0x80, DATA_BYTE = 0xFF };

struct sci {
    uint32_t baud_and_control;
};

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits) {
    const struct sci *sci = call->state;
    uint32_t status = STATUS_TDRE | STATUS_TC;
    return (offset == BAUD_AND_CONTROL ? sci->baud_and_control : status << 16) & bits;
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct sci *sci = call->state;
    if (offset == BAUD_AND_CONTROL)
        sci->baud_and_control = merge_bits(sci->baud_and_control, bits, value);
    else if (bits & DATA_BYTE)
        device_print(call, (uint8_t)value);
}

static bool is_constant(const struct device *device G_GNUC_UNUSED, uint32_t offset,
                        uint32_t bits G_GNUC_UNUSED) {
    return offset == STATUS_AND_DATA;
}

static bool only_prints(const struct device *device G_GNUC_UNUSED, uint32_t offset, uint32_t bits) {
    return offset == STATUS_AND_DATA && (bits & DATA_BYTE);
}

const struct device_type sci_device = {
    .name = "sci",
    .state_size = sizeof(struct sci),
    .load = load,
    .store = store,
    .is_constant = is_constant,
    .only_prints = only_prints,
};
