// The transmit and receive queues of a QSMCM's first serial port, 16 entries each.
//
// Sending takes no time, as at the port itself. On the chip, software extends a transfer past 16
// entries ("wraps") by refilling one half while the other is on the line. Here a transfer of 16
// completes at once and may still be extended afterwards; each half then goes out as soon as it has
// been refilled and its flag cleared.
#include "sim/devices/mpc565/modules.h"
#include "sim/machine/machine.h"

enum { ENTRIES = 16, HALF = 8, ENTRY_BITS = 0x1FF };
// The registers, each of 16 bits.
enum { QSCI1CR, QSCI1SR, FIRST_SCTQ, FIRST_SCRQ = FIRST_SCTQ + ENTRIES };
enum { QTE = 0x40, QRE = 0x20, QTWE = 0x10, QTSZ = 0xF, CONTROL_BITS = 0x0F7F };
// Flags of the status register. The same bits of the control register enable their interrupts.
enum { QTHF = 0x800, QBHF = 0x400, QTHE = 0x200, QBHE = 0x100, FLAGS = 0xF00 };
enum { QRPNT_SHIFT = 4 };

struct queues {
    uint16_t entries[2 * ENTRIES]; // SCTQ, then SCRQ.
    uint16_t control;
    uint16_t cleared_flags; // All are set at reset.
    uint16_t unread_flags;  // Receive flags that were set after the last read, and so stay set.
    uint16_t refilled;      // A bit for each entry of SCTQ that was written after it was sent.
    uint8_t receive_pointer;
    uint8_t bottom_count; // The entries that a wrapped transfer has yet to send.
    bool may_wrap;
    uint8_t unused;
};

// False when a board file has removed or replaced that device.
static bool call_neighbour(const struct device_call *call, uint32_t base,
                           const struct device_type *type, struct device_call *neighbour) {
    const struct device *device = map_device_at(&call->machine->system->map, base);
    if (!device || device->type != type)
        return false;
    *neighbour = device_call_to(call->machine, device);
    return true;
}

static bool call_port(const struct device_call *call, struct device_call *port) {
    return call_neighbour(call, call->device->base - SCI_QUEUE_DISTANCE, &sci_device, port);
}

static uint32_t entry_bits(unsigned first, unsigned count) {
    return ((1U << count) - 1) << first;
}

static bool is_ready(const struct queues *queues, uint32_t flag, unsigned first, unsigned count) {
    return (queues->cleared_flags & flag) && !(entry_bits(first, count) & ~queues->refilled);
}

static void send(const struct device_call *port, struct queues *queues, unsigned first,
                 unsigned count) {
    for (unsigned i = first; i < first + count; i++)
        serial_send(port, UINT8_MAX, queues->entries[i]);
    queues->refilled &= (uint16_t)~entry_bits(first, count);
}

// QTE stays set only for a wrap that has been asked for.
static void complete(struct queues *queues, unsigned count, uint32_t flags) {
    queues->cleared_flags &= (uint16_t)~flags;
    queues->may_wrap = count == ENTRIES;
    queues->bottom_count = 0;
    if (!queues->may_wrap || !(queues->control & QTWE))
        queues->control &= (uint16_t)~QTE;
}

static void send_wrapped_top(const struct device_call *port, struct queues *queues,
                             unsigned count) {
    send(port, queues, 0, MIN(count, HALF));
    queues->control &= (uint16_t)~QTWE;
    queues->cleared_flags &= (uint16_t)~QTHE;
    if (count > HALF)
        queues->bottom_count = (uint8_t)(count - HALF);
    else
        complete(queues, count, QBHE);
}

// False when nothing is ready.
static bool send_next(const struct device_call *port, struct queues *queues) {
    unsigned count = (queues->control & QTSZ) + 1U;
    unsigned rest = queues->bottom_count;
    if (rest) {
        if (!is_ready(queues, QBHE, HALF, rest))
            return false;
        send(port, queues, HALF, rest);
        complete(queues, HALF + rest, rest == HALF ? QBHE : QTHE | QBHE);
    } else if (queues->may_wrap && (queues->control & QTWE)) {
        if (!is_ready(queues, QTHE, 0, MIN(count, HALF)))
            return false;
        send_wrapped_top(port, queues, count);
    } else {
        if (!(queues->control & QTE) || !(queues->cleared_flags & QTHE))
            return false;
        send(port, queues, 0, count);
        complete(queues, count, QTHE | QBHE);
    }
    return true;
}

static void transmit(const struct device_call *port, struct queues *queues) {
    while (sci_is_transmitter_on(port) && send_next(port, queues))
        continue;
}

void sci_queue_start(const struct device_call *port) {
    struct device_call call;
    if (call_neighbour(port, port->device->base + SCI_QUEUE_DISTANCE, &sci_queue_device, &call))
        transmit(port, call.state);
}

// A character waits in the port while its half of the queue is full, so QOR is never set.
static void receive(const struct device_call *port, struct queues *queues) {
    for (uint8_t character;;) {
        uint16_t flag = queues->receive_pointer < HALF ? QTHF : QBHF;
        if (!(queues->cleared_flags & flag) || !sci_take_character(port, &character))
            return;
        queues->entries[ENTRIES + queues->receive_pointer] = character;
        queues->receive_pointer = (queues->receive_pointer + 1U) % ENTRIES;
        if (queues->receive_pointer % HALF == 0) {
            queues->cleared_flags &= (uint16_t)~flag;
            queues->unread_flags |= flag;
        }
    }
}

static uint32_t read_register(struct queues *queues, unsigned number) {
    if (number == QSCI1CR)
        return queues->control;
    if (number != QSCI1SR)
        return number - FIRST_SCTQ < 2 * ENTRIES ? queues->entries[number - FIRST_SCTQ] : 0;
    queues->unread_flags = 0;
    return (FLAGS & ~(uint32_t)queues->cleared_flags) | (uint32_t)queues->receive_pointer
                                                            << QRPNT_SHIFT;
}

static void write_register(struct queues *queues, unsigned number, uint32_t bits, uint32_t value) {
    if (number == QSCI1CR) {
        queues->control = (uint16_t)merge_bits(queues->control, bits & CONTROL_BITS, value);
        queues->receive_pointer = queues->control & QRE ? queues->receive_pointer : 0;
    } else if (number == QSCI1SR) {
        queues->cleared_flags |= (uint16_t)(bits & ~value & FLAGS & ~queues->unread_flags);
    } else if (number - FIRST_SCTQ < 2 * ENTRIES) {
        uint16_t *entry = &queues->entries[number - FIRST_SCTQ];
        *entry = (uint16_t)merge_bits(*entry, bits & ENTRY_BITS, value);
        queues->refilled |= (uint16_t)(1U << (number - FIRST_SCTQ));
    }
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits) {
    return (bits >> 16 ? read_register(call->state, offset / 2) << 16 : 0) |
           (bits & UINT16_MAX ? read_register(call->state, offset / 2 + 1) : 0);
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct device_call port;
    if (bits >> 16)
        write_register(call->state, offset / 2, bits >> 16, value >> 16);
    if (bits & UINT16_MAX)
        write_register(call->state, offset / 2 + 1, bits & UINT16_MAX, value);
    if (call_port(call, &port))
        transmit(&port, call->state);
}

// The port is asked after this, and so announces when the next character arrives.
static void signal_request(const struct device_call *call, struct signals *signals) {
    struct queues *queues = call->state;
    struct device_call port;
    if ((queues->control & QRE) && call_port(call, &port))
        receive(&port, queues);
    if (queues->control & FLAGS & ~queues->cleared_flags)
        signals->lines |= call->device->line;
}

// They have the numbers that read_register takes.
static const struct device_register registers[] = {
    {"qsci1cr", .bits = CONTROL_BITS},
    {"qsci1sr", .bits = FLAGS | (ENTRIES - 1) << QRPNT_SHIFT},
    {"sctq", ENTRY_BITS, true, ENTRIES},
    {"scrq", ENTRY_BITS, true, ENTRIES},
    {0},
};

static uint32_t peek(const struct device_call *call, unsigned number) {
    return read_register(call->state, number);
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    struct queues *queues = call->state;
    struct device_call port;
    if (number == QSCI1CR) {
        write_register(queues, number, UINT16_MAX, value);
    } else if (number == QSCI1SR) {
        queues->cleared_flags = ~value & FLAGS;
        queues->receive_pointer = value >> QRPNT_SHIFT & (ENTRIES - 1);
    } else {
        queues->entries[number - FIRST_SCTQ] = (uint16_t)value;
    }
    if (call_port(call, &port))
        transmit(&port, queues);
}

static const struct device_storage storage = {registers, .peek = peek, .poke = poke};

const struct device_type sci_queue_device = {
    .name = "sci queue",
    .state_size = sizeof(struct queues),
    .storage = &storage,
    .is_time_invariant = true,
    .load = load,
    .store = store,
    .signal = signal_request,
    .traits = STORE_MAY_PRINT,
};
