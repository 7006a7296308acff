/* timer.h on the de0-nano board's interval timer. */
#include "timer.h"

#include "critical.h"

struct interval_timer {
    uint32_t status;
    uint32_t control;
    uint32_t period_low;
    uint32_t period_high;
};

#define TIMER ((volatile struct interval_timer *)0x04001020)

enum { CLOCKS_PER_US = 50, TIMER_IRQ = 0 };
enum { CONTROL_ITO = 1, CONTROL_CONT = 2, CONTROL_START = 4 };

void timer_start(uint32_t period_us) {
    uint32_t reload = period_us * CLOCKS_PER_US - 1;
    __builtin_stwio(&TIMER->period_low, (int)(reload & 0xFFFF));
    __builtin_stwio(&TIMER->period_high, (int)(reload >> 16));
    __builtin_stwio(&TIMER->control, CONTROL_ITO | CONTROL_CONT | CONTROL_START);
    __asm__ volatile("wrctl ienable, %0" : : "r"(1 << TIMER_IRQ));
    interrupts_enable();
}

void timer_acknowledge(void) {
    __builtin_stwio(&TIMER->status, 0);
}
