// The Avalon UART, on a line that takes no time and has no errors.
#include "sim/devices/avalon.h"

enum { RX_DATA = 0, TX_DATA = 4, STATUS = 8, CONTROL = 12, DIVISOR = 16 };
enum { STATUS_TMT = 1 << 5, STATUS_TRDY = 1 << 6, STATUS_RRDY = 1 << 7 };
enum { CONTROL_BITS = 0x1FFF, DIVISOR_BITS = 0xFFFF };

struct uart {
    uint32_t control, position;
    uint32_t divisor_change; // The bits that differ from those at reset.
};

static uint32_t status(const struct device_call *call) {
    const struct uart *uart = call->state;
    return STATUS_TMT | STATUS_TRDY | (serial_waiting(call, uart->position) ? STATUS_RRDY : 0U);
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    struct uart *uart = call->state;
    switch (offset) {
    case RX_DATA:
        return status(call) & STATUS_RRDY ? serial_receive(call, &uart->position) : 0;
    case STATUS:
        return status(call);
    case CONTROL:
        return uart->control;
    case DIVISOR:
        return (uint32_t)call->device->settings[SERIAL_DIVISOR] ^ uart->divisor_change;
    default:
        return 0;
    }
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct uart *uart = call->state;
    const uint64_t *settings = call->device->settings;
    if (offset == TX_DATA)
        serial_send(call, bits, value);
    else if (offset == CONTROL)
        uart->control = merge_bits(uart->control, bits & CONTROL_BITS, value);
    else if (offset == DIVISOR && !settings[SERIAL_HAS_FIXED_DIVISOR])
        uart->divisor_change = merge_bits(uart->divisor_change, bits & DIVISOR_BITS,
                                          value ^ (uint32_t)settings[SERIAL_DIVISOR]);
}

static void signal_lines(const struct device_call *call, struct signals *signals) {
    const struct uart *uart = call->state;
    signals->lines |= uart->control && (status(call) & uart->control) ? call->device->line : 0;
}

static bool is_constant(const struct device *device, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    return (offset == RX_DATA || offset == STATUS) && device->settings[SERIAL_IS_DEAF];
}

static bool is_quiet(uint32_t offset) {
    return offset != RX_DATA;
}

static bool only_prints(const struct device *device, uint32_t offset, uint32_t bits) {
    return offset == TX_DATA && (bits & 0xFF) && !device->settings[SERIAL_IS_MUTE];
}

const struct device_type uart_device = {
    .name = "uart",
    .state_size = sizeof(struct uart),
    .is_timeless = true,
    .load = load,
    .store = store,
    .signal = signal_lines,
    .is_constant = is_constant,
    .is_quiet = is_quiet,
    .only_prints = only_prints,
};
