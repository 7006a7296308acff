/* The tasks that Doležel's thesis describes in its Appendix B. One generates numbers and creates
 * the other, which prints them, sorts them with the function that SORT names, and prints them
 * again. Neither sleeps before its work is done, and neither ends. */
#include <stdbool.h>

#include "board.h"
#include "critical.h"
#include "print.h"
#include "rtos/scheduler.h"
#include "sorts/sorts.h"

enum { PAUSE_US = 2000000 };

#define CUT_LINE "<--\n"

extern uint32_t tick_us;

uint32_t seed = 1;
uint32_t generator_number = 1; /* The sorting task has the other of 0 and 1. */

int32_t values[SORT_CAPACITY];
uint32_t is_sorted;

static _Noreturn void repeat(const char *line) {
    for (;;) {
        print_text(line);
        task_delay(PAUSE_US / tick_us);
    }
}

static void print_values(void) {
    for (uint32_t i = 0; i < SORT_CAPACITY; i++) {
        print_decimal(values[i], 0);
        print_text(i + 1 == SORT_CAPACITY ? "\n" : " ");
    }
}

static void sorting_task(void) {
    print_values();
    SORT(values, SORT_CAPACITY);
    is_sorted = true;
    print_text(CUT_LINE);
    print_values();
    print_text(CUT_LINE);
    repeat("done\n");
}

static void generator_task(void) {
    for (uint32_t i = 0; i < SORT_CAPACITY; i++) {
        seed = seed * 1103515245 + 12345;
        values[i] = (int32_t)(seed >> 1);
    }
    uint32_t status = interrupts_disable();
    task_create(!generator_number, sorting_task);
    interrupts_restore(status);
    schedule();
    repeat("generated\n");
}

int main(void) {
    console_open();
    task_create(generator_number != 0, generator_task);
    kernel_run();
}
