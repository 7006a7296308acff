// The interval timer. It counts down to zero on its own clock, and reloads on the tick after.
//
// Only stores change its state, so machines that stored the same things at the same times are alike
// however often they looked at it.
#include "sim/devices/avalon/avalon.h"
#include "sim/machine/machine.h"

// Registers are 16 bits wide. The period's parts come next, and then as many of the snapshot.
enum { STATUS, CONTROL, FIRST_PART };
enum { STATUS_TO = 1, STATUS_RUN = 2 };
enum { CONTROL_ITO = 1, CONTROL_CONT = 2, CONTROL_START = 4, CONTROL_STOP = 8, CONTROL_BITS = 15 };
enum { PART_BITS = 16, PART_MASK = 0xFFFF };

struct timer {
    uint64_t period, snapshot;
    uint64_t count, since; // The counter, and while it runs the tick at which it holds that.
    uint8_t status, control;
    uint8_t is_written; // Until the first store, the timer is as at reset.
    uint8_t unused[5];
};

static unsigned part_count(const struct device *device) {
    return device->settings[TIMER_IS_64_BIT] ? 4 : 2;
}

static struct timer at_reset(const uint64_t *settings) {
    bool runs = settings[TIMER_ALWAYS_RUNS] && !settings[TIMER_RESET_EXCEPTION];
    return (struct timer){.period = settings[TIMER_LOAD_VALUE],
                          .count = settings[TIMER_LOAD_VALUE],
                          .status = runs ? STATUS_RUN : 0,
                          .is_written = true};
}

static void halt(struct timer *timer, uint64_t count) {
    timer->status &= (uint8_t)~STATUS_RUN;
    timer->count = count;
    timer->since = 0;
}

static bool has_run_out(const struct timer *timer, uint64_t now) {
    return (timer->status & STATUS_RUN) && now >= timer->since &&
           now - timer->since >= timer->count;
}

// Applies the time-outs that have occurred up to now.
static void catch_up(const struct device_call *call, struct timer *timer) {
    const uint64_t *settings = call->device->settings;
    uint64_t now = device_ticks(call);
    if (!timer->is_written)
        *timer = at_reset(settings);
    if (!has_run_out(timer, now))
        return;
    uint64_t past_zero = now - timer->since - timer->count;
    timer->status |= STATUS_TO;
    timer->count = timer->period;
    timer->since =
        now + 1 - (past_zero > timer->period ? past_zero % (timer->period + 1) : past_zero);
    if (!(timer->control & CONTROL_CONT) && !settings[TIMER_ALWAYS_RUNS])
        halt(timer, timer->period);
}

static uint64_t counter(const struct timer *timer, uint64_t now) {
    if (!(timer->status & STATUS_RUN))
        return timer->count;
    return now < timer->since ? 0 : timer->count - (now - timer->since);
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED) {
    struct timer timer = *(const struct timer *)call->state;
    catch_up(call, &timer);
    unsigned parts = part_count(call->device);
    unsigned part = offset / 4 - FIRST_PART;
    const uint64_t *settings = call->device->settings;
    if (offset / 4 == STATUS)
        return timer.status;
    // The options leave out the flip-flops that they do not need.
    if (offset / 4 == CONTROL)
        return timer.control & (settings[TIMER_ALWAYS_RUNS] ? CONTROL_ITO : CONTROL_BITS);
    if (part >= 2 * parts || (part < parts && settings[TIMER_HAS_FIXED_PERIOD]))
        return 0;
    return (part < parts ? timer.period : timer.snapshot) >> PART_BITS * (part % parts) & PART_MASK;
}

static void set_running(struct timer *timer, uint64_t now, bool runs) {
    bool is_running = timer->status & STATUS_RUN;
    if (runs && !is_running) {
        timer->status |= STATUS_RUN;
        timer->since = now;
    } else if (!runs && is_running) {
        halt(timer, now < timer->since ? timer->period : counter(timer, now));
    }
}

static void write_control(const struct device_call *call, struct timer *timer, uint32_t value) {
    timer->control = value & CONTROL_BITS;
    if ((value & CONTROL_START) ||
        ((value & CONTROL_STOP) && !call->device->settings[TIMER_ALWAYS_RUNS]))
        set_running(timer, device_ticks(call), value & CONTROL_START);
}

static void write_period(const struct device_call *call, struct timer *timer, unsigned part,
                         uint32_t value) {
    const uint64_t *settings = call->device->settings;
    if (!settings[TIMER_HAS_FIXED_PERIOD]) {
        timer->period &= ~((uint64_t)PART_MASK << PART_BITS * part);
        timer->period |= (uint64_t)(value & PART_MASK) << PART_BITS * part;
    }
    if (settings[TIMER_ALWAYS_RUNS] && (timer->status & STATUS_RUN)) {
        timer->count = timer->period;
        timer->since = device_ticks(call);
    } else {
        halt(timer, timer->period);
    }
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits G_GNUC_UNUSED,
                  uint32_t value) {
    struct timer *timer = call->state;
    unsigned parts = part_count(call->device);
    unsigned part = offset / 4 - FIRST_PART;
    catch_up(call, timer);
    if (offset / 4 == STATUS)
        timer->status &= (uint8_t)~STATUS_TO;
    else if (offset / 4 == CONTROL)
        write_control(call, timer, value);
    else if (part < parts)
        write_period(call, timer, part, value);
    else if (part < 2 * parts && !call->device->settings[TIMER_LACKS_SNAPSHOT])
        timer->snapshot = counter(timer, device_ticks(call));
}

static void signal_lines(const struct device_call *call, struct signals *signals) {
    const struct timer *timer = call->state;
    struct timer unwritten;
    if (!timer->is_written) {
        unwritten = at_reset(call->device->settings);
        timer = &unwritten;
    }
    uint32_t reset = (uint32_t)call->device->settings[TIMER_RESET_EXCEPTION];
    uint32_t line = timer->control & CONTROL_ITO ? call->device->line : 0;
    uint64_t zero;
    if ((timer->status & STATUS_TO) || has_run_out(timer, device_ticks(call))) {
        signals->lines |= line;
        if (reset)
            machine_end(call->machine, END_EXCEPTION, reset);
    } else if ((line || reset) && (timer->status & STATUS_RUN) &&
               !__builtin_add_overflow(timer->since, timer->count, &zero)) {
        signals->next_event = MIN(signals->next_event, device_cycle_of(call, zero));
    }
}

// A timer that runs from reset depends on the cycle count even while its state is zero.
static bool can_delay(const struct board *board, const struct device *device) {
    return !device->settings[TIMER_ALWAYS_RUNS] && device_has_core_clock(board, device);
}

static bool delay(const struct device_call *call, uint64_t cycles) {
    struct timer *timer = call->state;
    timer->since += timer->status & STATUS_RUN ? cycles : 0;
    return true;
}

// A watchdog that cannot be stopped, and whose count cannot be read.
static bool is_running_watchdog(const struct device_call *call) {
    const struct timer *timer = call->state;
    const uint64_t *settings = call->device->settings;
    return (timer->status & STATUS_RUN) && settings[TIMER_RESET_EXCEPTION] &&
           settings[TIMER_ALWAYS_RUNS] && settings[TIMER_LACKS_SNAPSHOT] &&
           device_has_core_clock(call->machine->system->board, call->device);
}

static uint64_t delay_watchdog(const struct device_call *call, uint64_t cycles) {
    struct timer *timer = call->state;
    return is_running_watchdog(call) ? (timer->since += cycles) + timer->count : NEVER;
}

// Whether the store starts the count, or stops or copies it where it stands.
static bool takes_the_time(const struct device *device, const struct timer *timer, uint32_t offset,
                           uint32_t value) {
    if (offset / 4 == CONTROL)
        return timer->status & STATUS_RUN ? value & CONTROL_STOP : value & CONTROL_START;
    return offset / 4 != STATUS &&
           (offset / 4 - FIRST_PART >= part_count(device) || device->settings[TIMER_ALWAYS_RUNS]);
}

// Other accesses depend only on whether the timer has run out.
static uint64_t steady_until(const struct device_call *call, uint32_t offset,
                             uint32_t bits G_GNUC_UNUSED, const uint32_t *stored) {
    if (is_running_watchdog(call))
        return NEVER; // It runs out at an event.
    struct timer timer = *(const struct timer *)call->state;
    catch_up(call, &timer);
    if (stored && takes_the_time(call->device, &timer, offset, *stored))
        return 0;
    uint64_t zero;
    return (timer.status & STATUS_RUN) && !__builtin_add_overflow(timer.since, timer.count, &zero)
               ? device_cycle_of(call, zero)
               : NEVER;
}

// Each of the last three is followed by its high word.
enum { HELD_STATUS, HELD_CONTROL, HELD_PERIOD, HELD_SNAPSHOT = 4, HELD_COUNTER = 6 };

static const struct device_register registers[] = {
    {"status", .bits = STATUS_TO | STATUS_RUN},
    {"control", .bits = CONTROL_BITS},
    {"period", .bits = UINT32_MAX},
    {"period_high", .bits = UINT32_MAX},
    {"snapshot", UINT32_MAX, .is_passive = true},
    {"snapshot_high", UINT32_MAX, .is_passive = true},
    {"counter", .bits = UINT32_MAX},
    {"counter_high", .bits = UINT32_MAX},
    {0},
};

// With a fixed period, the counter is only as wide as that needs.
static uint32_t existing_bits(const struct device *device, unsigned number) {
    const uint64_t *settings = device->settings;
    uint64_t width = settings[TIMER_IS_64_BIT] ? UINT64_MAX : UINT32_MAX;
    if (settings[TIMER_HAS_FIXED_PERIOD])
        width = UINT64_MAX >> __builtin_clzll(settings[TIMER_LOAD_VALUE] | 1);
    if (number == HELD_STATUS)
        return at_reset(settings).status ? STATUS_TO : UINT32_MAX;
    if (number == HELD_CONTROL)
        return settings[TIMER_ALWAYS_RUNS] ? CONTROL_ITO : UINT32_MAX;
    bool is_absent = number < HELD_SNAPSHOT
                         ? settings[TIMER_HAS_FIXED_PERIOD]
                         : number < HELD_COUNTER && settings[TIMER_LACKS_SNAPSHOT];
    return is_absent ? 0 : (uint32_t)(width >> 32 * (number % 2));
}

static uint32_t peek(const struct device_call *call, unsigned number) {
    struct timer *timer = call->state;
    catch_up(call, timer);
    if (number < HELD_PERIOD)
        return number == HELD_STATUS ? timer->status : timer->control;
    uint64_t value = number < HELD_SNAPSHOT  ? timer->period
                     : number < HELD_COUNTER ? timer->snapshot
                                             : counter(timer, device_ticks(call));
    return (uint32_t)(value >> 32 * (number % 2));
}

// `since` stays if it can, so that the same change at another time gives the same state.
static void set_counter(struct timer *timer, uint64_t now, uint64_t value) {
    bool is_running = timer->status & STATUS_RUN;
    if (!is_running || now < timer->since ||
        __builtin_add_overflow(value, now - timer->since, &timer->count)) {
        timer->count = value;
        timer->since = is_running ? now : 0;
    }
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    struct timer *timer = call->state;
    uint64_t now = device_ticks(call);
    catch_up(call, timer);
    if (number == HELD_STATUS) {
        timer->status = (uint8_t)merge_bits(timer->status, STATUS_TO, value);
        if (existing_bits(call->device, number) & STATUS_RUN)
            set_running(timer, now, value & STATUS_RUN);
    } else if (number == HELD_CONTROL) {
        timer->control = (uint8_t)value;
    } else if (number < HELD_COUNTER) {
        uint64_t *whole = number < HELD_SNAPSHOT ? &timer->period : &timer->snapshot;
        *whole = with_word(*whole, number % 2, value);
    } else {
        set_counter(timer, now, with_word(counter(timer, now), number % 2, value));
    }
}

// At zero the timer sets TO, and uses its period and CONT.
static uint64_t next_change(const struct device_call *call, unsigned number, unsigned bit) {
    struct timer *timer = call->state;
    uint64_t now = device_ticks(call), tick;
    catch_up(call, timer);
    if (!(timer->status & STATUS_RUN) || registers[number].is_passive)
        return NEVER;
    if (__builtin_add_overflow(timer->since, timer->count, &tick))
        tick = NEVER;
    if (number >= HELD_COUNTER)
        tick = MIN(tick, now + ticks_until_borrow(counter(timer, now), 32 * (number % 2) + bit));
    return device_cycle_of(call, tick);
}

static const struct device_storage storage = {registers, existing_bits, peek, poke, next_change};

const struct device_type interval_timer_device = {
    .name = "timer",
    .usual_size = 32,
    .keys = {{"bits", NULL, TIMER_IS_64_BIT, KEY_CHOICE, .choices = NAMES("32", "64")},
             {"period", NULL, TIMER_LOAD_VALUE, .kind = KEY_PERIOD},
             {"always_run", "ALWAYS_RUN", TIMER_ALWAYS_RUNS, .kind = KEY_FLAG},
             {"fixed_period", "FIXED_PERIOD", TIMER_HAS_FIXED_PERIOD, .kind = KEY_FLAG},
             {"snapshot", "SNAPSHOT", TIMER_LACKS_SNAPSHOT, .kind = KEY_OPPOSITE_FLAG},
             {"watchdog", "RESET_OUTPUT", TIMER_RESET_EXCEPTION, .kind = KEY_WATCHDOG}},
    .state_size = sizeof(struct timer),
    .storage = &storage,
    .lacks_byte_enables = true,
    .load = load,
    .store = store,
    .signal = signal_lines,
    .can_delay = can_delay,
    .delay = delay,
    .steady_until = steady_until,
    .delay_watchdog = delay_watchdog,
};
