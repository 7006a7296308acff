// The parallel port.
#include "sim/bus/non_console_output.h"
#include "sim/devices/avalon/avalon.h"
#include "sim/machine/device_register_hooks.h"

enum { DATA = 0, DIRECTION = 4, INTERRUPT_MASK = 8, EDGE_CAPTURE = 12, OUT_SET = 16 };
enum { OUT_CLEAR = 20 };

struct pio {
    uint32_t output_change; // The bits that differ from those at reset.
    uint32_t direction, interrupt_mask, captured;
    uint32_t pins; // As last seen, when it watches them.
};

static uint32_t all_pins(const struct device *device) {
    return UINT32_MAX >> (32 - device->settings[PIO_WIDTH]);
}

static uint32_t output(const struct device_call *call) {
    const struct pio *pio = call->state;
    return ((uint32_t)call->device->settings[PIO_RESET_VALUE] ^ pio->output_change) &
           all_pins(call->device);
}

// The pins that read back what the port drives.
static uint32_t driven_pins(const struct device_call *call) {
    const struct pio *pio = call->state;
    return call->device->settings[PIO_DIRECTION] == PIO_OUTPUT ? UINT32_MAX : pio->direction;
}

// The bus answers for the data register while it has a forced value or is fed.
static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    const struct pio *pio = call->state;
    switch (offset) {
    case DATA:
        return output(call) & driven_pins(call);
    case DIRECTION:
        return pio->direction;
    case INTERRUPT_MASK:
        return pio->interrupt_mask;
    case EDGE_CAPTURE:
        return pio->captured;
    default:
        return 0;
    }
}

// Storing the levels that the pins have already changes nothing outside, and so is no output.
static void change_output(const struct device_call *call, uint32_t offset, uint32_t *state,
                          uint32_t pins, uint32_t value, uint32_t at_reset) {
    uint32_t old = *state;
    *state = merge_bits(old, pins, value ^ at_reset);
    if (*state != old)
        device_output(call, offset, UINT32_MAX, (*state ^ at_reset) & all_pins(call->device));
}

static void drive(const struct device_call *call, uint32_t pins, uint32_t value) {
    struct pio *pio = call->state;
    const uint64_t *settings = call->device->settings;
    if (settings[PIO_DIRECTION] != PIO_INPUT)
        change_output(call, DATA, &pio->output_change, pins, value,
                      (uint32_t)settings[PIO_RESET_VALUE]);
    // A log of the data register also sees the bits that are set or cleared through other
    // registers.
    register_tap_note_store(call->machine, call->device->base + DATA, UINT32_MAX, output(call));
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct pio *pio = call->state;
    const uint64_t *settings = call->device->settings;
    uint32_t pins = bits & all_pins(call->device);
    if (offset == DATA)
        drive(call, pins, value);
    else if (offset == OUT_SET || offset == OUT_CLEAR)
        drive(call, pins & value, offset == OUT_SET ? UINT32_MAX : 0);
    else if (offset == DIRECTION && settings[PIO_DIRECTION] == PIO_BIDIRECTIONAL)
        change_output(call, DIRECTION, &pio->direction, pins, value, 0);
    else if (offset == INTERRUPT_MASK && settings[PIO_DIRECTION] != PIO_OUTPUT &&
             settings[PIO_INTERRUPTS] != PIO_NEVER)
        pio->interrupt_mask = merge_bits(pio->interrupt_mask, pins, value);
    else if (offset == EDGE_CAPTURE)
        pio->captured &= settings[PIO_CLEARS_EDGES_BY_BIT] ? ~value : 0;
}

static void watch_pins(const struct device_call *call, uint32_t pins) {
    struct pio *pio = call->state;
    uint64_t edges = call->device->settings[PIO_EDGES];
    uint32_t rising = edges & PIO_RISING ? pins & ~pio->pins : 0;
    uint32_t falling = edges & PIO_FALLING ? ~pins & pio->pins : 0;
    if (call->now > 0) // The initial levels of the pins do not count as an edge.
        pio->captured |= rising | falling;
    pio->pins = pins;
}

static void signal_lines(const struct device_call *call, struct signals *signals) {
    const struct device *device = call->device;
    const struct board *board = call->machine->system->board;
    const struct pio *pio = call->state;
    bool is_level = device->settings[PIO_INTERRUPTS] == PIO_ON_LEVEL;
    const struct forced_value *forced = board_forced_value(board, device->base, call->now);
    uint32_t pins = register_tap_override(call->machine, device->base, forced ? forced->value : 0);
    watch_pins(call, pins & all_pins(device));
    signals->lines |=
        (is_level ? pio->pins : pio->captured) & pio->interrupt_mask ? device->line : 0;
    signals->next_event =
        MIN(signals->next_event, board_next_forcing(board, device->base, call->now));
}

static bool is_silent(const struct board *board, const struct device *device) {
    bool watches_pins = device->settings[PIO_INTERRUPTS] == PIO_ON_LEVEL ||
                        device->settings[PIO_EDGES] != PIO_NO_EDGES;
    return !watches_pins || !board_forced_value(board, device->base, NEVER);
}

static unsigned traits_of(const struct device *device, uint32_t offset,
                          uint32_t bits G_GNUC_UNUSED) {
    uint64_t direction = device->settings[PIO_DIRECTION];
    bool reads_pins = direction == PIO_INPUT || direction == PIO_INPUT_AND_OUTPUT;
    return offset == DATA && reads_pins ? LOAD_IS_CONSTANT : 0;
}

// The pins change only at events, or where the bus answers for them.
static uint64_t steady_until(const struct device_call *call G_GNUC_UNUSED,
                             uint32_t offset G_GNUC_UNUSED, uint32_t bits G_GNUC_UNUSED,
                             const uint32_t *stored G_GNUC_UNUSED) {
    return NEVER;
}

static bool has_output(const struct device *device) {
    return device->settings[PIO_DIRECTION] != PIO_INPUT;
}

// They are in the order of their addresses.
static const struct device_register registers[] = {
    {"data", .bits = UINT32_MAX},
    {"direction", .bits = UINT32_MAX},
    {"interruptmask", .bits = UINT32_MAX},
    {"edgecapture", .bits = UINT32_MAX},
    {0},
};

static uint32_t existing_bits(const struct device *device, unsigned number) {
    const uint64_t *settings = device->settings;
    bool has_inputs = settings[PIO_DIRECTION] != PIO_OUTPUT;
    bool has_edges = has_inputs && settings[PIO_EDGES] != PIO_NO_EDGES;
    const bool exists[] = {
        has_output(device),
        settings[PIO_DIRECTION] == PIO_BIDIRECTIONAL,
        has_inputs && (settings[PIO_INTERRUPTS] == PIO_ON_LEVEL ||
                       (settings[PIO_INTERRUPTS] == PIO_ON_EDGES && has_edges)),
        has_edges,
    };
    return exists[number] ? all_pins(device) : 0;
}

static uint32_t peek(const struct device_call *call, unsigned number) {
    return 4 * number == DATA ? output(call) : load(call, 4 * number, UINT32_MAX);
}

// A change of the data or the direction shows on the pins, just as after a store.
static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    if (4 * number == EDGE_CAPTURE)
        ((struct pio *)call->state)->captured = value;
    else
        store(call, 4 * number, UINT32_MAX, value);
}

static const struct device_storage storage = {registers, existing_bits, .peek = peek, .poke = poke};

const struct device_type pio_device = {
    .name = "pio",
    .usual_size = 16,
    .keys = {{"width", NULL, PIO_WIDTH, KEY_NUMBER, .least = 1, .most = 32},
             {"direction", NULL, PIO_DIRECTION, KEY_CHOICE,
              .choices = NAMES("output", "input", "both", "bidirectional")},
             {"reset_value", "RESET_VALUE", PIO_RESET_VALUE, .kind = KEY_WORD},
             {"edges", "EDGE_TYPE", PIO_EDGES, KEY_CHOICE,
              .choices = NAMES("none", "rising", "falling", "any")},
             {"irq_on", "IRQ_TYPE", PIO_INTERRUPTS, KEY_CHOICE,
              .choices = NAMES("edge", "level", "none")},
             {"clear_by_bit", "BIT_CLEARING_EDGE_REGISTER", PIO_CLEARS_EDGES_BY_BIT,
              .kind = KEY_FLAG}},
    .state_size = sizeof(struct pio),
    .storage = &storage,
    .lacks_byte_enables = true,
    .load = load,
    .store = store,
    .has_output = has_output,
    .signal = signal_lines,
    .is_silent = is_silent,
    .steady_until = steady_until,
    .traits_of = traits_of,
};
