// The software watchdog. The chip starts with it running; the board starts with it off, as after
// a debugger's or a boot program's start, and leaves the one write of SYPCR to the program.
#include "sim/devices/mpc565/usiu.h"
#include "sim/memory/state_layout.h"

enum { SYPCR_COUNT_SHIFT = 16, SYPCR_SWE = 0x4, SYPCR_SWRI = 0x2, SYPCR_SWP = 0x1 };
enum { PRESCALER = 2048, FIRST_KEY = 0x556C, SECOND_KEY = 0xAA39 };

#define SYPCR_AT_START 0xFFFFFF03U

uint32_t watchdog_read_control(const struct usiu *usiu) {
    return SYPCR_AT_START ^ usiu->sypcr_change;
}

static bool is_running(const struct usiu *usiu) {
    return watchdog_read_control(usiu) & SYPCR_SWE;
}

static uint64_t cycles_per_tick(const struct usiu *usiu) {
    return watchdog_read_control(usiu) & SYPCR_SWP ? PRESCALER : 1;
}

static void reload(const struct device_call *call) {
    struct usiu *usiu = call->state;
    uint64_t count = watchdog_read_control(usiu) >> SYPCR_COUNT_SHIFT;
    if (is_running(usiu))
        usiu->watchdog_deadline = call->now + count * cycles_per_tick(usiu);
}

uint32_t watchdog_count(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    if (!is_running(usiu))
        return watchdog_read_control(usiu) >> SYPCR_COUNT_SHIFT;
    uint64_t tick = cycles_per_tick(usiu);
    return (uint32_t)((usiu->watchdog_deadline - call->now + tick - 1) / tick);
}

// The prescaler keeps its phase.
void watchdog_set_count(const struct device_call *call, uint32_t count) {
    struct usiu *usiu = call->state;
    if (is_running(usiu))
        usiu->watchdog_deadline =
            count ? usiu->watchdog_deadline +
                        ((uint64_t)count - watchdog_count(call)) * cycles_per_tick(usiu)
                  : call->now;
}

void watchdog_set_control(const struct device_call *call, uint32_t value) {
    struct usiu *usiu = call->state;
    uint64_t count = watchdog_count(call);
    uint32_t changed = watchdog_read_control(usiu) ^ value;
    usiu->sypcr_change = SYPCR_AT_START ^ value;
    if (changed & (SYPCR_SWE | SYPCR_SWP))
        usiu->watchdog_deadline = is_running(usiu) ? call->now + count * cycles_per_tick(usiu) : 0;
}

uint64_t watchdog_next_change(const struct device_call *call, unsigned bit) {
    const struct usiu *usiu = call->state;
    uint64_t count = watchdog_count(call), ticks = MIN(ticks_until_borrow(count, bit), count);
    return is_running(usiu) ? usiu->watchdog_deadline - (count - ticks) * cycles_per_tick(usiu)
                            : NEVER;
}

void watchdog_write_control(const struct device_call *call, uint32_t bits, uint32_t value) {
    struct usiu *usiu = call->state;
    if (usiu->is_sypcr_written)
        return;
    usiu->sypcr_change =
        merge_bits(usiu->sypcr_change, bits & SYPCR_WRITABLE, value ^ SYPCR_AT_START);
    usiu->is_sypcr_written = true;
    reload(call);
}

void watchdog_service(const struct device_call *call, uint32_t value) {
    struct usiu *usiu = call->state;
    if (usiu->is_half_serviced && value == SECOND_KEY)
        reload(call);
    usiu->is_half_serviced = value == FIRST_KEY;
}

void watchdog_catch_up(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    if (call->now < watchdog_next_event(usiu))
        return;
    usiu_latch(call,
               watchdog_read_control(usiu) & SYPCR_SWRI ? USIU_RESET_LINE : USIU_NON_MASKABLE_LINE);
    reload(call);
}

uint64_t watchdog_delay(const struct device_call *call, uint64_t cycles) {
    struct usiu *usiu = call->state;
    return is_running(usiu) ? usiu->watchdog_deadline += cycles : NEVER;
}

uint64_t watchdog_next_event(const struct usiu *usiu) {
    return is_running(usiu) ? usiu->watchdog_deadline : NEVER;
}
