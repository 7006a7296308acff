// The MPC565's serial interface. The transmitter is always ready. The receiver gets --input, each
// character a frame's time after the one before it was read, so it never overruns.
#include "sim/devices/mpc565/modules.h"

enum { BAUD_AND_CONTROL = 0, STATUS_AND_DATA = 4 };
enum { CONTROL_TIE = 0x80, CONTROL_TCIE = 0x40, CONTROL_RIE = 0x20, CONTROL_RE = 0x4 };
enum { CONTROL_M = 0x200, CONTROL_TE = 0x8, CONTROL_BITS = 0x7FFF };
enum { STATUS_TDRE = 0x100, STATUS_TC = 0x80, STATUS_RDRF = 0x40, DATA_BYTE = 0xFF };
enum { DIVISOR_SHIFT = 16, DIVISOR_BITS = 0x1FFF, CYCLES_PER_BIT = 32, BITS_PER_FRAME = 10 };

struct sci {
    uint32_t baud_and_control;
    uint32_t position; // In the input.
    uint64_t arrival;  // The cycle of the character that is on its way, or 0.
};

// False when the receiver is off or the input has ended.
static bool has_more_input(const struct device_call *call) {
    const struct sci *sci = call->state;
    return (sci->baud_and_control & CONTROL_RE) && serial_waiting(call, sci->position);
}

static bool has_received(const struct device_call *call) {
    const struct sci *sci = call->state;
    return call->now >= sci->arrival && has_more_input(call);
}

static void start_frame(const struct device_call *call) {
    struct sci *sci = call->state;
    uint64_t divisor = sci->baud_and_control >> DIVISOR_SHIFT & DIVISOR_BITS;
    uint64_t bits = BITS_PER_FRAME + (sci->baud_and_control & CONTROL_M ? 1 : 0);
    sci->arrival = has_more_input(call) ? call->now + divisor * CYCLES_PER_BIT * bits : 0;
}

bool sci_is_transmitter_on(const struct device_call *port) {
    return ((const struct sci *)port->state)->baud_and_control & CONTROL_TE;
}

bool sci_take_character(const struct device_call *port, uint8_t *character) {
    if (!has_received(port))
        return false;
    *character = serial_input_at(port, ((struct sci *)port->state)->position++);
    start_frame(port);
    return true;
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits) {
    struct sci *sci = call->state;
    if (offset == BAUD_AND_CONTROL)
        return sci->baud_and_control & bits;
    uint32_t value = (STATUS_TDRE | STATUS_TC) << 16;
    if (has_received(call))
        value |= STATUS_RDRF << 16 | serial_input_at(call, sci->position);
    if (bits & DATA_BYTE)
        sci_take_character(call, &(uint8_t){0});
    return value & bits;
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct sci *sci = call->state;
    if (offset == BAUD_AND_CONTROL) {
        uint32_t old = sci->baud_and_control;
        sci->baud_and_control = merge_bits(old, bits, value);
        if ((old ^ sci->baud_and_control) & CONTROL_RE)
            start_frame(call);
        if (~old & sci->baud_and_control & CONTROL_TE)
            sci_queue_start(call);
    } else {
        serial_send(call, bits, value);
    }
}

static void signal_request(const struct device_call *call, struct signals *signals) {
    struct sci *sci = call->state;
    uint32_t control = sci->baud_and_control;
    if (call->now >= sci->arrival)
        sci->arrival = 0;
    else
        signals->next_event = MIN(signals->next_event, sci->arrival);
    if ((control & (CONTROL_TIE | CONTROL_TCIE)) || ((control & CONTROL_RIE) && has_received(call)))
        signals->lines |= call->device->line;
}

static unsigned traits_of(const struct device *device, uint32_t offset, uint32_t bits) {
    if (offset == STATUS_AND_DATA)
        return serial_data_traits(device, bits);
    return offset == BAUD_AND_CONTROL ? LOAD_IS_PURE : 0;
}

// These are the upper and the lower half of BAUD_AND_CONTROL.
static const struct device_register registers[] = {
    {"sccr0", .bits = DIVISOR_BITS}, {"sccr1", .bits = CONTROL_BITS}, {0}};

static uint32_t peek(const struct device_call *call, unsigned number) {
    return load(call, BAUD_AND_CONTROL, UINT32_MAX) >> (number ? 0 : DIVISOR_SHIFT);
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    unsigned shift = number ? 0 : DIVISOR_SHIFT;
    store(call, BAUD_AND_CONTROL, registers[number].bits << shift, value << shift);
}

static const struct device_storage storage = {registers, .peek = peek, .poke = poke};

const struct device_type sci_device = {
    .name = "sci",
    .usual_size = 8,
    .keys = {SERIAL_KEYS},
    .state_size = sizeof(struct sci),
    .storage = &storage,
    .is_serial = true,
    .is_time_invariant = true,
    .load = load,
    .store = store,
    .signal = signal_request,
    .has_output = serial_has_output,
    .traits_of = traits_of,
};
