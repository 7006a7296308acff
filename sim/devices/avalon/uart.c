// The Avalon UART, on a line that takes no time and has no errors. The other end is always clear to
// receive.
#include "sim/devices/avalon/avalon.h"

enum { RX_DATA = 0, TX_DATA = 4, STATUS = 8, CONTROL = 12, DIVISOR = 16, END_OF_PACKET = 20 };
enum { STATUS_TMT = 1 << 5, STATUS_TRDY = 1 << 6, STATUS_RRDY = 1 << 7 };
enum { STATUS_DCTS = 1 << 10, STATUS_CTS = 1 << 11, STATUS_EOP = 1 << 12 };
// Each bit of the control register enables the interrupt of the same status bit, except that RTS
// has the position of CTS.
enum { BASIC_CONTROL_BITS = 0x3FF, CONTROL_RTS = STATUS_CTS };

struct uart {
    uint32_t position;
    uint16_t control;
    uint16_t divisor_change; // The bits that differ from those at reset.
    uint8_t end_of_packet;
    bool has_met_end_of_packet;
    uint8_t unused[2];
};

static uint32_t status(const struct device_call *call) {
    const struct uart *uart = call->state;
    return STATUS_TMT | STATUS_TRDY | (serial_waiting(call, uart->position) ? STATUS_RRDY : 0U) |
           (call->device->settings[SERIAL_HAS_FLOW_CONTROL] ? STATUS_CTS : 0U) |
           (uart->has_met_end_of_packet ? STATUS_EOP : 0U);
}

static void watch_for_end_of_packet(const struct device_call *call, uint32_t character) {
    struct uart *uart = call->state;
    if (call->device->settings[SERIAL_HAS_END_OF_PACKET])
        uart->has_met_end_of_packet |=
            (character & serial_data_mask(call->device)) == uart->end_of_packet;
}

// A load of any width takes the character, which stays in the register until the next comes.
static uint32_t receive(const struct device_call *call) {
    struct uart *uart = call->state;
    uart->position += serial_waiting(call, uart->position) != 0;
    uint32_t character = uart->position ? serial_input_at(call, uart->position - 1) : 0;
    watch_for_end_of_packet(call, character);
    return character;
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    const struct uart *uart = call->state;
    const uint64_t *settings = call->device->settings;
    switch (offset) {
    case RX_DATA:
        return receive(call);
    case STATUS:
        return status(call);
    case CONTROL:
        return uart->control;
    case DIVISOR:
        return settings[SERIAL_HAS_FIXED_DIVISOR]
                   ? 0
                   : (uint16_t)(settings[SERIAL_DIVISOR] ^ uart->divisor_change);
    case END_OF_PACKET:
        return uart->end_of_packet;
    default:
        return 0;
    }
}

static uint32_t control_bits(const uint64_t *settings) {
    return BASIC_CONTROL_BITS |
           (settings[SERIAL_HAS_FLOW_CONTROL] ? STATUS_DCTS | CONTROL_RTS : 0U) |
           (settings[SERIAL_HAS_END_OF_PACKET] ? STATUS_EOP : 0U);
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct uart *uart = call->state;
    const uint64_t *settings = call->device->settings;
    if (offset == TX_DATA) {
        watch_for_end_of_packet(call, value);
        serial_send(call, bits, value);
    } else if (offset == STATUS) {
        uart->has_met_end_of_packet = false;
    } else if (offset == CONTROL) {
        uart->control = (uint16_t)(value & control_bits(settings));
    } else if (offset == DIVISOR && !settings[SERIAL_HAS_FIXED_DIVISOR]) {
        uart->divisor_change = (uint16_t)(value ^ settings[SERIAL_DIVISOR]);
    } else if (offset == END_OF_PACKET && settings[SERIAL_HAS_END_OF_PACKET]) {
        uart->end_of_packet = (uint8_t)value & serial_data_mask(call->device);
    }
}

static void signal_lines(const struct device_call *call, struct signals *signals) {
    const struct uart *uart = call->state;
    uint32_t enables = uart->control & ~(uint32_t)CONTROL_RTS;
    signals->lines |= enables && (status(call) & enables) ? call->device->line : 0;
}

// Watching for the end of a packet gives the data registers a side effect on the status.
static unsigned traits_of(const struct device *device, uint32_t offset, uint32_t bits) {
    unsigned data =
        device->settings[SERIAL_HAS_END_OF_PACKET] ? 0 : serial_data_traits(device, bits);
    if (offset == RX_DATA)
        return data & LOAD_IS_CONSTANT;
    if (offset == TX_DATA)
        return LOAD_IS_PURE | STORE_MAY_PRINT | (data & STORE_ONLY_PRINTS);
    return LOAD_IS_PURE | (offset == STATUS ? data & LOAD_IS_CONSTANT : 0);
}

// They are in the order of their addresses.
static const struct device_register registers[] = {
    {"status", .bits = STATUS_EOP},
    {"control", .bits = UINT16_MAX},
    {"divisor", UINT16_MAX, .is_passive = true},
    {"endofpacket", UINT8_MAX, .is_passive = true},
    {0},
};

static uint32_t existing_bits(const struct device *device, unsigned number) {
    const uint64_t *settings = device->settings;
    if (STATUS + 4 * number == CONTROL)
        return control_bits(settings);
    if (STATUS + 4 * number == DIVISOR)
        return settings[SERIAL_HAS_FIXED_DIVISOR] ? 0 : UINT32_MAX;
    return settings[SERIAL_HAS_END_OF_PACKET] ? STATUS_EOP | serial_data_mask(device) : 0U;
}

static uint32_t peek(const struct device_call *call, unsigned number) {
    return load(call, STATUS + 4 * number, UINT32_MAX);
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    if (number == 0)
        ((struct uart *)call->state)->has_met_end_of_packet = value;
    else
        store(call, STATUS + 4 * number, UINT32_MAX, value);
}

static const struct device_storage storage = {registers, existing_bits, .peek = peek, .poke = poke};

const struct device_type uart_device = {
    .name = "uart",
    .usual_size = 32,
    .keys = {SERIAL_KEYS,
             {"divisor", NULL, SERIAL_DIVISOR, .kind = KEY_WORD},
             {"fixed_baud", "FIXED_BAUD", SERIAL_HAS_FIXED_DIVISOR, .kind = KEY_FLAG},
             {"flow_control", "USE_CTS_RTS", SERIAL_HAS_FLOW_CONTROL, .kind = KEY_FLAG},
             {"end_of_packet", "USE_EOP_REGISTER", SERIAL_HAS_END_OF_PACKET, .kind = KEY_FLAG},
             {"data_bits", "DATA_BITS", SERIAL_DATA_BITS, KEY_NUMBER, .least = 7, .most = 9}},
    .state_size = sizeof(struct uart),
    .storage = &storage,
    .is_serial = true,
    .is_time_invariant = true,
    .lacks_byte_enables = true,
    .load = load,
    .store = store,
    .signal = signal_lines,
    .has_output = serial_has_output,
    .traits_of = traits_of,
};
