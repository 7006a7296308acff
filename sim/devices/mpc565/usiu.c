// The registers of the system interface unit, and its interrupt controller. Those that are not
// named here read as zero and ignore stores. So do those of its I/O pins, but stores there are
// output.
#include "sim/devices/mpc565/usiu.h"

#include "sim/bus/non_console_output.h"

enum {
    SYPCR = 0x004,
    SWSR = 0x00C, // The lower half. Other registers of 16 bits are the upper half of their word.
    SIPEND = 0x010,
    SIMASK = 0x014,
    SIVEC = 0x01C,
    SGPIODT1 = 0x024,
    SGPIOCR = 0x02C,
    TBSCR = 0x200,
    PISCR = 0x240,
    PITC = 0x244,
    PITR = 0x248,
    SCCR = 0x280,
    PLPRCR = 0x284,
};
enum { LOWER_HALF = 0xFFFF };
enum { PLPRCR_SPLS = 0x10000, PLPRCR_SPLSS = 0x8000 };
enum { LEVEL_7 = 0x10000 };

#define DECREMENTER_SIGN 0x80000000U

struct usiu *usiu_hold(const struct device_call *call) {
    watchdog_catch_up(call);
    timers_hold(call);
    return call->state;
}

static uint32_t upper(uint64_t half) {
    return (uint32_t)half << 16;
}

static void write_upper(uint16_t *half, uint32_t writable, uint32_t bits, uint32_t value) {
    *half = (uint16_t)merge_bits(*half, bits >> 16 & writable, value >> 16);
}

// With no request it names the last, level 7.
static uint32_t interrupt_code(const struct usiu *usiu) {
    return 4U * (uint32_t)__builtin_clz(upper(usiu->sipend & usiu->simask) | LEVEL_7);
}

static uint32_t read_register(const struct usiu *usiu, uint32_t offset) {
    // clang-format off
    switch (offset) {
    case SYPCR:  return watchdog_read_control(usiu);
    case SIPEND: return upper(usiu->sipend);
    case SIMASK: return upper(usiu->simask);
    case SIVEC:  return interrupt_code(usiu) << 24;
    case TBSCR:  return upper(usiu->tbscr);
    case PISCR:  return upper(usiu->piscr);
    case PITC:   return upper(usiu->pitc);
    case PITR:   return upper(usiu->pit_count);
    case SCCR:   return usiu->sccr;
    case PLPRCR: return usiu->plprcr | PLPRCR_SPLS; // The PLL is always locked.
    default:     return 0;
    }
    // clang-format on
}

static uint32_t load(const struct device_call *call, uint32_t offset, uint32_t bits) {
    uint32_t value = read_register(usiu_hold(call), offset);
    timers_release(call);
    return value & bits;
}

static void store(const struct device_call *call, uint32_t offset, uint32_t bits, uint32_t value) {
    struct usiu *usiu = usiu_hold(call);
    if (offset == TBSCR || offset == SCCR) // They choose which prescalers matter.
        device_read_fixed_clock(call);
    if (offset == SYPCR) {
        watchdog_write_control(call, bits, value);
    } else if (offset == SWSR && (bits & LOWER_HALF)) {
        watchdog_service(call, value & LOWER_HALF);
    } else if (offset == SIMASK) {
        write_upper(&usiu->simask, UINT16_MAX, bits, value);
    } else if (offset >= SGPIODT1 && offset <= SGPIOCR) {
        device_output(call, offset, bits, value);
    } else if (offset == TBSCR) {
        write_upper(&usiu->tbscr, TBSCR_WRITABLE, bits, value);
    } else if (offset == PISCR) {
        write_upper(&usiu->piscr, PISCR_WRITABLE, bits, value);
        write_upper(&usiu->piscr, PISCR_PS, value, 0); // Writing 1 clears it.
    } else if (offset == PITC && bits > LOWER_HALF) {
        write_upper(&usiu->pitc, UINT16_MAX, bits, value);
        usiu->pit_count = usiu->pitc;
    } else if (offset == SCCR) {
        usiu->sccr = merge_bits(usiu->sccr, bits, value);
    } else if (offset == PLPRCR) {
        usiu->plprcr = merge_bits(usiu->plprcr, bits & ~(0U | PLPRCR_SPLS | PLPRCR_SPLSS), value);
    }
    timers_release(call);
}

static struct usiu *hold_for(const struct device_call *call, enum cpu_port port) {
    if (port == PORT_TIME_LOW || port == PORT_TIME_HIGH)
        device_read_fixed_clock(call);
    return usiu_hold(call);
}

static uint32_t read_port(const struct device_call *call, enum cpu_port port) {
    const struct usiu *usiu = hold_for(call, port);
    uint64_t value = port == PORT_DECREMENTER ? usiu->decrementer : usiu->time_base;
    timers_release(call);
    return (uint32_t)(port == PORT_TIME_HIGH ? value >> 32 : value);
}

void usiu_set_decrementer(const struct device_call *call, uint32_t value) {
    struct usiu *usiu = call->state;
    if (value & ~usiu->decrementer & DECREMENTER_SIGN)
        usiu_latch(call, USIU_DECREMENTER_LINE);
    usiu->decrementer = value;
}

static void write_port(const struct device_call *call, enum cpu_port port, uint32_t value) {
    struct usiu *usiu = hold_for(call, port);
    switch (port) {
    case PORT_TIME_LOW:
    case PORT_TIME_HIGH:
        usiu->time_base = with_word(usiu->time_base, port == PORT_TIME_HIGH, value);
        break;
    case PORT_DECREMENTER:
        usiu_set_decrementer(call, value);
        break;
    case PORT_ACKNOWLEDGE:
        usiu->latched_lines &= ~value;
        break;
    }
    timers_release(call);
}

static uint64_t next_event(const struct device_call *call) {
    uint64_t timers = timers_next_event(call);
    uint64_t watchdog = watchdog_next_event(call->state);
    return MIN(timers, watchdog);
}

static uint32_t pit_request(const struct usiu *usiu) {
    bool is_raised = (usiu->piscr & PISCR_PS) && (usiu->piscr & PISCR_PIE);
    return is_raised ? sipend_of_levels(usiu->piscr >> PISCR_LEVEL_SHIFT) : 0;
}

// It catches up only for an event, so that the state does not depend on how often it is asked.
static void signal_to_core(const struct device_call *call, struct signals *signals) {
    struct usiu *usiu = call->state;
    uint64_t event = next_event(call);
    if (call->now >= event) {
        usiu_hold(call);
        timers_release(call);
        event = next_event(call);
    }
    usiu->sipend = (uint16_t)((signals->lines | pit_request(usiu)) >> 16);
    signals->lines = usiu->latched_lines | (usiu->sipend & usiu->simask ? call->device->line : 0);
    signals->next_event = MIN(signals->next_event, event);
}

// Only the PIT's count shows the time, and only stores that restart or retime a counter take it.
static uint64_t steady_until(const struct device_call *call, uint32_t offset, uint32_t bits,
                             const uint32_t *stored) {
    const struct usiu *usiu = call->state;
    bool is_steady = !stored ? offset != PITR
                     : offset == PISCR
                         ? !((*stored ^ upper(usiu->piscr)) & bits & upper(PISCR_PTE))
                         : offset != SYPCR && offset != TBSCR && offset != PITC && offset != SCCR;
    return is_steady ? timers_end_of_period(call) : 0;
}

static bool can_delay(const struct board *board G_GNUC_UNUSED,
                      const struct device *device G_GNUC_UNUSED) {
    return true;
}

static bool delay(const struct device_call *call, uint64_t cycles) {
    watchdog_delay(call, cycles);
    return timers_postpone(call, cycles);
}

static const char *unmodelled_part(const struct device *device G_GNUC_UNUSED, uint32_t offset) {
    // clang-format off
    switch (offset) {
    case SYPCR: case SWSR: case SIPEND: case SIMASK: case SIVEC: case TBSCR: case PISCR: case PITC:
    case PITR: case SCCR: case PLPRCR: return NULL;
    case SGPIODT1 ... SGPIOCR: return "usiu_gpio";
    case 0x040 ... 0x054: return "usiu_enhanced_interrupts";
    case 0x100 ... 0x17C: return "usiu_memory_controller";
    case 0x220 ... 0x22C: return "usiu_real_time_clock";
    default:              return "usiu_other";
    }
    // clang-format on
}

const struct device_type usiu_device = {
    .name = "usiu",
    .keys = {{"decrementer_irq", NULL, USIU_MUTES_DECREMENTER, .kind = KEY_OPPOSITE_FLAG}},
    .state_size = sizeof(struct usiu),
    .storage = &usiu_storage,
    .load = load,
    .store = store,
    .signal = signal_to_core,
    .unmodelled_part = unmodelled_part,
    .read_port = read_port,
    .write_port = write_port,
    .can_delay = can_delay,
    .delay = delay,
    .has_prescalers = true,
    .steady_until = steady_until,
    .delay_watchdog = watchdog_delay,
};
