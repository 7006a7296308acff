/* One task generates numbers and another sorts them, with the function that SORT names.
 *
 * Nothing printed depends on timing, so a fault that only delays a task leaves the console right.
 */
#include <stdbool.h>

#include "board.h"
#include "kernel.h"
#include "print.h"
#include "sorts/sorts.h"

enum { GENERATOR_TASK, SORTING_TASK };
enum { VALUES_PER_LINE = 10, HEARTBEAT_TICKS = 2 };

#define CUT_LINE "<--\n"

uint32_t seed = 1;
uint32_t length = SORT_CAPACITY;

int32_t values[SORT_CAPACITY];
uint32_t is_sorted;
uint32_t heartbeats;

static struct semaphore values_ready;

static int32_t next_random(void) {
    seed = seed * 1103515245 + 12345;
    return (int32_t)(seed >> 16 & 0x7FFF);
}

/* Its sleeps keep the scheduler busy for the whole run, and its heartbeat preempts the sort. */
static void generator_task(void) {
    for (uint32_t i = 0; i < length; i++) {
        values[i] = next_random();
        task_delay(1);
    }
    semaphore_signal(&values_ready);
    for (;;) {
        task_delay(HEARTBEAT_TICKS);
        heartbeats++;
    }
}

/* It sleeps after each line, as a task would while its driver sends. */
static void print_values(void) {
    for (uint32_t i = 0; i < length; i++) {
        bool ends_line = (i + 1) % VALUES_PER_LINE == 0 || i + 1 == length;
        print_decimal(values[i], 0);
        print_text(ends_line ? "\n" : " ");
        if (ends_line)
            task_delay(1);
    }
}

static void sorting_task(void) {
    semaphore_wait(&values_ready);
    print_values();
    SORT(values, length);
    is_sorted = true;
    print_text(CUT_LINE);
    print_values();
    print_text(CUT_LINE);
    _exit(0);
}

int main(void) {
    if (length > SORT_CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    console_open();
    task_create(GENERATOR_TASK, generator_task);
    task_create(SORTING_TASK, sorting_task);
    kernel_run();
}
