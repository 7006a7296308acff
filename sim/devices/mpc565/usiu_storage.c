// What faults can strike in the system interface unit. SIPEND and SIVEC only show the requests of
// others. The clock synthesiser is not modelled, so its bits are left out.
#include "sim/devices/mpc565/usiu.h"

enum { SYPCR, SWR, WATCHDOG, SIMASK, TBSCR, TBL, TBU, DEC, DEC_REQUEST, PISCR, PITC, PITR, SCCR };
enum { WATCHDOG_IS_LOCKED = 1, WATCHDOG_IS_HALF_SERVICED = 2 };

#define UPPER_HALF 0xFFFF0000U

static const struct device_register registers[] = {
    [SYPCR] = {"sypcr", .bits = SYPCR_WRITABLE},
    [SWR] = {"swr", .bits = UINT16_MAX},
    [WATCHDOG] = {"watchdog_state", WATCHDOG_IS_LOCKED | WATCHDOG_IS_HALF_SERVICED,
                  .is_passive = true},
    [SIMASK] = {"simask", .bits = UPPER_HALF},
    [TBSCR] = {"tbscr", .bits = TBSCR_WRITABLE},
    [TBL] = {"tbl", UINT32_MAX, .is_passive = true},
    [TBU] = {"tbu", UINT32_MAX, .is_passive = true},
    [DEC] = {"dec", .bits = UINT32_MAX},
    [DEC_REQUEST] = {"dec_request", .bits = 1},
    [PISCR] = {"piscr", .bits = PISCR_WRITABLE | PISCR_PS},
    [PITC] = {"pitc", .bits = UPPER_HALF},
    [PITR] = {"pitr", .bits = UPPER_HALF},
    [SCCR] = {"sccr", .bits = SCCR_TBS | SCCR_RTDIV},
    {0},
};

static uint32_t existing_bits(const struct device *device, unsigned number) {
    return number == DEC_REQUEST && device->settings[USIU_MUTES_DECREMENTER] ? 0 : UINT32_MAX;
}

static uint32_t decrementer_line(const struct device_call *call) {
    return (uint32_t)call->device->settings[USIU_DECREMENTER_LINE];
}

static uint32_t peek(const struct device_call *call, unsigned number) {
    const struct usiu *usiu = usiu_hold(call);
    // clang-format off
    switch (number) {
    case SYPCR:       return watchdog_read_control(usiu);
    case SWR:         return watchdog_count(call);
    case WATCHDOG:    return (usiu->is_sypcr_written ? WATCHDOG_IS_LOCKED : 0U) |
                             (usiu->is_half_serviced ? WATCHDOG_IS_HALF_SERVICED : 0U);
    case SIMASK:      return (uint32_t)usiu->simask << 16;
    case TBSCR:       return usiu->tbscr;
    case TBL:         return (uint32_t)usiu->time_base;
    case TBU:         return (uint32_t)(usiu->time_base >> 32);
    case DEC:         return (uint32_t)usiu->decrementer;
    case DEC_REQUEST: return (usiu->latched_lines & decrementer_line(call)) != 0;
    case PISCR:       return usiu->piscr;
    case PITC:        return (uint32_t)usiu->pitc << 16;
    case PITR:        return (uint32_t)usiu->pit_count << 16;
    default:          return usiu->sccr;
    }
    // clang-format on
}

static void poke(const struct device_call *call, unsigned number, uint32_t value) {
    struct usiu *usiu = usiu_hold(call);
    // clang-format off
    switch (number) {
    case SYPCR:       watchdog_set_control(call, value); break;
    case SWR:         watchdog_set_count(call, value); break;
    case WATCHDOG:    usiu->is_sypcr_written = value & WATCHDOG_IS_LOCKED;
                      usiu->is_half_serviced = value & WATCHDOG_IS_HALF_SERVICED; break;
    case SIMASK:      usiu->simask = (uint16_t)(value >> 16); break;
    case TBSCR:       usiu->tbscr = (uint16_t)value; break;
    case TBL:
    case TBU:         usiu->time_base = with_word(usiu->time_base, number == TBU, value); break;
    case DEC:         usiu_set_decrementer(call, value); break;
    case DEC_REQUEST: usiu->latched_lines = merge_bits(usiu->latched_lines, decrementer_line(call),
                                                       -value); break;
    case PISCR:       usiu->piscr = (uint16_t)value; break;
    case PITC:        usiu->pitc = (uint16_t)(value >> 16); break;
    case PITR:        usiu->pit_count = value >> 16; break;
    default:          usiu->sccr = merge_bits(usiu->sccr, registers[SCCR].bits, value);
    }
    // clang-format on
    timers_release(call);
}

static uint64_t next_change(const struct device_call *call, unsigned number, unsigned bit) {
    const struct usiu *usiu = usiu_hold(call);
    switch (number) {
    case SWR:
        return watchdog_next_change(call, bit);
    case TBL:
    case TBU:
        return timers_cycle_after(call, false,
                                  ticks_until_carry(usiu->time_base, 32 * (number - TBL) + bit));
    case DEC:
        return timers_cycle_after(call, false, ticks_until_borrow(usiu->decrementer, bit));
    case DEC_REQUEST:
        return timers_cycle_after(call, false, usiu->decrementer + 1);
    case PITR:
        return timers_cycle_after(call, true, ticks_until_borrow(usiu->pit_count, bit - 16));
    case PISCR:
    case PITC:
        return timers_cycle_after(call, true, usiu->pit_count + 1);
    default:
        return NEVER;
    }
}

const struct device_storage usiu_storage = {registers, existing_bits, peek, poke, next_change};
