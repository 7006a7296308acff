// The performance counter: stopwatches that count only while the first of them runs.
#include "sim/devices/avalon/avalon.h"

enum { SECTION_LIMIT = 8, SECTION_BYTES = 16, GLOBAL = 1 << 0, RESET_ALL = 1 };
enum { TIME_LOW = 0, TIME_HIGH = 4, EVENTS = 8 }; // For loads.
enum { STOP = 0, GO = 4 };                        // For stores.

struct counters {
    // While a counter runs, this holds its value minus the current tick.
    uint64_t times[SECTION_LIMIT];
    uint32_t events[SECTION_LIMIT];
    uint32_t started; // A bit for each section.
};

static bool is_counting(const struct counters *counters, unsigned section) {
    return (counters->started & GLOBAL) && (counters->started >> section & 1);
}

// What to add to a section's entry in `times`.
static uint64_t ticks_owed(const struct device_call *call, unsigned section) {
    return is_counting(call->state, section) ? device_ticks(call) : 0;
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    const struct counters *counters = call->state;
    unsigned section = offset / SECTION_BYTES % SECTION_LIMIT;
    uint64_t time = counters->times[section] + ticks_owed(call, section);
    switch (offset % SECTION_BYTES) {
    case TIME_LOW:
        return (uint32_t)time;
    case TIME_HIGH:
        return (uint32_t)(time >> 32);
    case EVENTS:
        return counters->events[section];
    default:
        return 0;
    }
}

static void set_started(const struct device_call *call, uint32_t started) {
    struct counters *counters = call->state;
    for (unsigned section = 0; section < SECTION_LIMIT; section++)
        counters->times[section] += ticks_owed(call, section);
    counters->started = started;
    for (unsigned section = 0; section < SECTION_LIMIT; section++)
        counters->times[section] -= ticks_owed(call, section);
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED,
                  uint32_t value) {
    struct counters *counters = call->state;
    unsigned section = offset / SECTION_BYTES % SECTION_LIMIT;
    uint64_t sections = call->device->settings[PERFORMANCE_SECTIONS];
    if (sections && section > sections)
        return;
    if (offset == STOP && (value & RESET_ALL)) {
        memset(counters, 0, sizeof *counters);
    } else if (offset % SECTION_BYTES == STOP) {
        set_started(call, counters->started & ~(1U << section));
    } else if (offset % SECTION_BYTES == GO) {
        set_started(call, counters->started | 1U << section);
        counters->events[section] += counters->started & GLOBAL;
    }
}

// The first three have an element for each section.
enum { HELD_TIME, HELD_TIME_HIGH, HELD_EVENTS, HELD_STARTED };

static const struct device_register registers[] = {
    {"time", UINT32_MAX, true, SECTION_LIMIT},
    {"time_high", UINT32_MAX, true, SECTION_LIMIT},
    {"events", UINT32_MAX, true, SECTION_LIMIT},
    {"started", .bits = UINT8_MAX},
    {0},
};

static uint32_t existing_bits(const struct device *device, unsigned number) {
    uint64_t given = device->settings[PERFORMANCE_SECTIONS];
    uint64_t sections = MIN(given ? given + 1 : SECTION_LIMIT, device->size / SECTION_BYTES);
    if (number / SECTION_LIMIT == HELD_STARTED)
        return (1U << MIN(sections, SECTION_LIMIT)) - 1;
    return number % SECTION_LIMIT < sections ? UINT32_MAX : 0;
}

static uint32_t peek(const struct device_call *call, unsigned number) {
    if (number / SECTION_LIMIT == HELD_STARTED)
        return ((const struct counters *)call->state)->started;
    return load(call, number % SECTION_LIMIT * SECTION_BYTES + 4 * (number / SECTION_LIMIT),
                UINT32_MAX);
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    struct counters *counters = call->state;
    unsigned kind = number / SECTION_LIMIT, section = number % SECTION_LIMIT;
    uint64_t owed = ticks_owed(call, section), *time = &counters->times[section];
    if (kind == HELD_STARTED)
        set_started(call, value);
    else if (kind == HELD_EVENTS)
        counters->events[section] = value;
    else
        *time = with_word(*time + owed, kind == HELD_TIME_HIGH, value) - owed;
}

static uint64_t next_change(const struct device_call *call, unsigned number, unsigned bit) {
    const struct counters *counters = call->state;
    unsigned kind = number / SECTION_LIMIT, section = number % SECTION_LIMIT;
    if (kind > HELD_TIME_HIGH || !is_counting(counters, section))
        return NEVER;
    uint64_t now = device_ticks(call);
    return device_cycle_of(
        call, now + ticks_until_carry(counters->times[section] + now, 32 * kind + bit));
}

static const struct device_storage storage = {registers, existing_bits, peek, poke, next_change};

const struct device_type performance_counter_device = {
    .name = "performance_counter",
    .usual_size = 128,
    .keys = {{"sections", NULL, PERFORMANCE_SECTIONS, KEY_NUMBER, .least = 1, .most = UINT8_MAX}},
    .state_size = sizeof(struct counters),
    .storage = &storage,
    .lacks_byte_enables = true,
    .load = load,
    .store = store,
};
