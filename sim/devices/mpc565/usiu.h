// What the parts of the system interface unit share.
#ifndef SIM_DEVICES_MPC565_USIU_H
#define SIM_DEVICES_MPC565_USIU_H

#include "sim/devices/mpc565/modules.h"

enum { TBSCR_TBE = 0x1 };
enum { TBSCR_WRITABLE = 0xFF0F, PISCR_WRITABLE = 0xFF07 };
enum { SCCR_TBS = 0x2000000, SCCR_RTDIV = 0x1000000 };
enum { PISCR_LEVEL_SHIFT = 8, PISCR_PS = 0x80, PISCR_PIE = 0x4, PISCR_PTE = 0x1 };

#define SYPCR_WRITABLE 0xFFFFFF8FU

struct usiu {
    // A running counter is kept as its value at cycle 0, so that time alone changes no state.
    // Between timers_hold and timers_release, all three are their present values.
    uint64_t time_base, decrementer, pit_count;
    uint64_t watchdog_deadline; // A cycle, while the watchdog runs.
    uint32_t latched_lines;
    uint32_t sypcr_change; // The bits that differ from those at the start.
    uint32_t sccr, plprcr;
    uint16_t tbscr, piscr, pitc;
    uint16_t sipend, simask; // The upper halves; the lower ones are reserved.
    bool is_sypcr_written, is_half_serviced;
};

static inline void usiu_latch(const struct device_call *call, unsigned setting) {
    if (setting != USIU_DECREMENTER_LINE || !call->device->settings[USIU_MUTES_DECREMENTER])
        ((struct usiu *)call->state)->latched_lines |= (uint32_t)call->device->settings[setting];
}

// timers_hold also raises the requests that are due. The timers' registers may be changed until
// timers_release.
void timers_hold(const struct device_call *call);
void timers_release(const struct device_call *call);
// These two are for while they are released. The first gives the cycle of the PIT's next reload.
uint64_t timers_end_of_period(const struct device_call *call);
uint64_t timers_next_event(const struct device_call *call);
// The cycle at which the time base and the decrementer, or the PIT, have had that many more ticks.
uint64_t timers_cycle_after(const struct device_call *call, bool is_pit, uint64_t ticks);
bool timers_postpone(const struct device_call *call, uint64_t cycles);

// Advances the unit to the current cycle. timers_release must follow.
struct usiu *usiu_hold(const struct device_call *call);
// For while it is held.
void usiu_set_decrementer(const struct device_call *call, uint32_t value);

extern const struct device_storage usiu_storage;

// These four are for faults. The count is that of the next reload while the watchdog is off.
uint32_t watchdog_count(const struct device_call *call);
void watchdog_set_count(const struct device_call *call, uint32_t count);
void watchdog_set_control(const struct device_call *call, uint32_t value);
uint64_t watchdog_next_change(const struct device_call *call, unsigned bit);

uint32_t watchdog_read_control(const struct usiu *usiu);
void watchdog_write_control(const struct device_call *call, uint32_t bits, uint32_t value);
void watchdog_service(const struct device_call *call, uint32_t value);
void watchdog_catch_up(const struct device_call *call);
uint64_t watchdog_delay(const struct device_call *call, uint64_t cycles);
uint64_t watchdog_next_event(const struct usiu *usiu);

#endif
