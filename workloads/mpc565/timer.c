/* timer.h on the MPC565's periodic interrupt timer (PIT). */
#include "timer.h"

#define SIMASK (*(volatile uint32_t *)0x2FC014)
#define PISCR (*(volatile uint16_t *)0x2FC240)
#define PITC (*(volatile uint32_t *)0x2FC244)
#define SCCR (*(volatile uint32_t *)0x2FC280)

enum { SIMASK_LEVEL_0 = 0x40000000, SCCR_RTDIV = 0x1000000, MSR_EE = 0x8000 };
enum { PISCR_LEVEL_0 = 0x8000, PISCR_PS = 0x80, PISCR_PIE = 4, PISCR_PTE = 1 };
enum { PISCR_RUNNING = PISCR_LEVEL_0 | PISCR_PIE | PISCR_PTE };

static void interrupts_enable(void) {
    uint32_t msr;
    __asm__ volatile("mfmsr %0" : "=r"(msr));
    __asm__ volatile("mtmsr %0" : : "r"(msr | MSR_EE) : "memory");
}

void timer_start(uint32_t period_us) {
    /* The PIT then counts the 4 MHz crystal divided by four: microseconds. */
    SCCR &= ~(uint32_t)SCCR_RTDIV;
    PITC = (period_us - 1) << 16;
    PISCR = PISCR_RUNNING;
    SIMASK = SIMASK_LEVEL_0;
    interrupts_enable();
}

void timer_acknowledge(void) {
    PISCR = PISCR_RUNNING | PISCR_PS;
}
