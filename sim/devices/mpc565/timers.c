// The time base, the decrementer and the periodic interrupt timer (PIT).
//
// Their prescalers run from cycle 0 whether or not they count, so ticks fall on fixed cycles.
#include "sim/devices/mpc565/usiu.h"
#include "sim/machine/machine.h"

// So many ticks in so many cycles.
struct rate {
    uint64_t ticks, cycles;
};

static struct rate crystal_divided(const struct device_call *call, uint64_t divisor) {
    return (struct rate){call->device->clock_hz, divisor * call->machine->system->board->clock_hz};
}

static struct rate time_base_rate(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    return usiu->sccr & SCCR_TBS ? (struct rate){1, 16} : crystal_divided(call, 4);
}

static struct rate pit_rate(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    return crystal_divided(call, usiu->sccr & SCCR_RTDIV ? 256 : 4);
}

static uint64_t ticks_by(struct rate rate, uint64_t cycle) {
    return (uint64_t)((unsigned __int128)cycle * rate.ticks / rate.cycles);
}

static uint64_t cycle_of(struct rate rate, uint64_t tick) {
    return (uint64_t)(((unsigned __int128)tick * rate.cycles + rate.ticks - 1) / rate.ticks);
}

static bool is_whole_ticks(struct rate rate, uint64_t cycles) {
    return (unsigned __int128)cycles * rate.ticks % rate.cycles == 0;
}

static uint64_t time_base_ticks(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    return usiu->tbscr & TBSCR_TBE ? ticks_by(time_base_rate(call), call->now) : 0;
}

static uint64_t pit_ticks(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    return usiu->piscr & PISCR_PTE ? ticks_by(pit_rate(call), call->now) : 0;
}

// The tick after 0 reloads `period` - 1. True when that has happened.
static bool count_down(uint64_t *count, uint64_t ticks, uint64_t period) {
    bool has_wrapped = ticks > *count;
    *count = has_wrapped ? period - 1 - (ticks - *count - 1) % period : *count - ticks;
    return has_wrapped;
}

void timers_hold(const struct device_call *call) {
    struct usiu *usiu = call->state;
    uint64_t ticks = time_base_ticks(call);
    usiu->time_base += ticks;
    if (count_down(&usiu->decrementer, ticks, (uint64_t)1 << 32))
        usiu_latch(call, USIU_DECREMENTER_LINE);
    if (count_down(&usiu->pit_count, pit_ticks(call), usiu->pitc + 1U))
        usiu->piscr |= PISCR_PS;
}

void timers_release(const struct device_call *call) {
    struct usiu *usiu = call->state;
    uint64_t ticks = time_base_ticks(call);
    usiu->time_base -= ticks;
    usiu->decrementer += ticks;
    usiu->pit_count += pit_ticks(call);
}

uint64_t timers_end_of_period(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    return usiu->piscr & PISCR_PTE ? cycle_of(pit_rate(call), usiu->pit_count + 1) : NEVER;
}

// Once PS is set, further periods of the PIT change no signal.
uint64_t timers_next_event(const struct device_call *call) {
    const struct usiu *usiu = call->state;
    uint64_t decrementer = NEVER;
    uint64_t pit = usiu->piscr & PISCR_PS ? NEVER : timers_end_of_period(call);
    if (usiu->tbscr & TBSCR_TBE)
        decrementer = cycle_of(time_base_rate(call), usiu->decrementer + 1);
    return MIN(decrementer, pit);
}

uint64_t timers_cycle_after(const struct device_call *call, bool is_pit, uint64_t ticks) {
    const struct usiu *usiu = call->state;
    struct rate rate = is_pit ? pit_rate(call) : time_base_rate(call);
    bool runs = is_pit ? usiu->piscr & PISCR_PTE : usiu->tbscr & TBSCR_TBE;
    bool is_ever = ticks <= (uint64_t)UINT32_MAX * UINT8_MAX; // No run lasts longer.
    return runs && is_ever ? cycle_of(rate, ticks_by(rate, call->now) + ticks) : NEVER;
}

// The prescalers cannot be delayed, so the cycles must be whole ticks. The time base is left alone.
bool timers_postpone(const struct device_call *call, uint64_t cycles) {
    struct usiu *usiu = call->state;
    struct rate pit = pit_rate(call), time_base = time_base_rate(call);
    if (usiu->piscr & PISCR_PTE)
        usiu->pit_count += ticks_by(pit, cycles);
    if (usiu->tbscr & TBSCR_TBE)
        usiu->decrementer += ticks_by(time_base, cycles);
    return is_whole_ticks(pit, cycles) &&
           (!(usiu->tbscr & TBSCR_TBE) || is_whole_ticks(time_base, cycles));
}
