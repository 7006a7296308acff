// The JTAG UART and the University Program's RS232 port, which have the same two registers. Their
// lines take no time and the other end always listens, so the transmit FIFO is always empty.
#include "sim/devices/avalon/avalon.h"

enum { DATA = 0 }; // The other word is the control register.
enum { DATA_CHARACTER = 0xFF, DATA_RVALID = 1 << 15, COUNT_SHIFT = 16 };
enum { CONTROL_RE = 1, CONTROL_WE = 2, CONTROL_RI = 1 << 8, CONTROL_WI = 1 << 9 };
enum { CONTROL_AC = 1 << 10 };
enum { JTAG_DEFAULT_DEPTH = 64, RS232_DEPTH = 128, RS232_READ_THRESHOLD = 96 };

struct port {
    uint32_t enables, position;
};

static uint32_t pending(const struct device_call *call) {
    const struct port *port = call->state;
    size_t threshold = call->device->type == &rs232_device ? RS232_READ_THRESHOLD : 1;
    bool can_read =
        (port->enables & CONTROL_RE) && serial_waiting(call, port->position) >= threshold;
    return (can_read ? CONTROL_RI : 0U) | (port->enables & CONTROL_WE ? CONTROL_WI : 0U);
}

static uint32_t control(const struct device_call *call, uint32_t write_depth) {
    const struct port *port = call->state;
    return write_depth << COUNT_SHIFT | pending(call) | port->enables;
}

// The data register, with a count that includes the character in it. It reads as 0 without one.
static uint32_t data(const struct device_call *call, uint32_t read_depth, bool takes_character) {
    struct port *port = call->state;
    uint32_t count = (uint32_t)MIN(serial_waiting(call, port->position), read_depth);
    if (count == 0)
        return 0;
    uint8_t character = serial_input_at(call, port->position);
    port->position += takes_character;
    return count << COUNT_SHIFT | DATA_RVALID | character;
}

static uint32_t jtag_depth(const struct device_call *call, enum serial_setting setting) {
    uint32_t depth = (uint32_t)call->device->settings[setting];
    return depth ? depth : JTAG_DEFAULT_DEPTH;
}

// A load of any width takes the character, and the count is of those that remain.
static uint32_t load_jtag(const struct device_call *call, uint32_t offset,
                          uint32_t bits G_GNUC_UNUSED) {
    if (offset != DATA)
        return control(call, jtag_depth(call, SERIAL_WRITE_DEPTH)) | CONTROL_AC;
    uint32_t value = data(call, jtag_depth(call, SERIAL_READ_DEPTH), true);
    return value ? value - (1U << COUNT_SHIFT) : 0;
}

// Only a load that covers the character takes it.
static uint32_t load_rs232(const struct device_call *call, uint32_t offset, uint32_t bits) {
    return offset == DATA ? data(call, RS232_DEPTH, bits & DATA_CHARACTER)
                          : control(call, RS232_DEPTH);
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct port *port = call->state;
    if (offset == DATA)
        serial_send(call, bits, value);
    else
        port->enables = merge_bits(port->enables, bits & (CONTROL_RE | CONTROL_WE), value);
}

static void signal_lines(const struct device_call *call, struct signals *signals) {
    signals->lines |= pending(call) ? call->device->line : 0;
}

static unsigned traits_of(const struct device *device, uint32_t offset, uint32_t bits) {
    if (offset == DATA)
        return serial_data_traits(device, bits) | STORE_MAY_PRINT;
    bool can_change = bits & (CONTROL_RE | CONTROL_WE | CONTROL_RI | CONTROL_WI);
    return can_change ? LOAD_IS_PURE : LOAD_IS_CONSTANT;
}

static uint32_t peek(const struct device_call *call, unsigned number G_GNUC_UNUSED) {
    return ((const struct port *)call->state)->enables;
}

static void poke(const struct device_call *call, unsigned number G_GNUC_UNUSED, uint32_t value) {
    ((struct port *)call->state)->enables = value;
}

static const struct device_register registers[] = {{"control", .bits = CONTROL_RE | CONTROL_WE},
                                                   {0}};
static const struct device_storage storage = {registers, .peek = peek, .poke = poke};

#define SHARED_MEMBERS                                                     \
    .usual_size = 8, .state_size = sizeof(struct port), .is_serial = true, \
    .is_time_invariant = true, .store = store, .signal = signal_lines,     \
    .has_output = serial_has_output, .traits_of = traits_of, .storage = &storage

const struct device_type jtag_uart_device = {
    .name = "jtag_uart",
    .keys = {SERIAL_KEYS,
             {"read_depth", "READ_DEPTH", SERIAL_READ_DEPTH, KEY_NUMBER, .least = 8, .most = 32768},
             {"write_depth", "WRITE_DEPTH", SERIAL_WRITE_DEPTH, KEY_NUMBER, .least = 8,
              .most = 32768}},
    .lacks_byte_enables = true,
    .load = load_jtag,
    SHARED_MEMBERS,
};

const struct device_type rs232_device = {
    .name = "rs232",
    .keys = {SERIAL_KEYS,
             {"data_bits", "data_bits", SERIAL_DATA_BITS, KEY_NUMBER, .least = 7, .most = 9}},
    .load = load_rs232,
    SHARED_MEMBERS,
};
