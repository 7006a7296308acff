/* A scheduler with the five basic blocks that Doležel's thesis shows in its Figure 3.1. Only tasks
 * call it. The choice of a task is a function of its own, and so is the switch at a tick. */
#include "rtos/scheduler.h"

#include "rtos/signatures.h"

uint32_t running_task = IDLE_TASK;
uint32_t ready_tasks = TASK_BIT(IDLE_TASK);
struct context *saved_contexts[TASKS];

/* The workload leaves both at 0. They are here because the scheduler tests them. */
uint32_t nested_interrupts, scheduler_locks;

uint32_t task_switches;
uint32_t switches_to[TASKS];

static uint32_t chosen_task;
static struct context **chosen_context;

/* The thesis numbers the blocks, and takes the numbers for their signatures. */
enum { ENTRY = 1, IN_TASK, UNLOCKED, SWITCH, LEAVE };

static void choose_task(void) {
    for (chosen_task = 0; !(ready_tasks & TASK_BIT(chosen_task)); chosen_task++) {
    }
}

static void switch_task(void) {
    uint32_t previous = running_task;
    running_task = chosen_task;
    context_switch(&saved_contexts[previous], *chosen_context);
}

void dispatch(void) {
    choose_task();
    chosen_context = &saved_contexts[chosen_task];
    if (chosen_task != running_task)
        switch_task();
}

/* The critical section is written out, as the thesis has macros for it and not calls. */
void schedule(void) {
    uint32_t status;
    FIRST_BLOCK(ENTRY);
    __asm__ volatile("rdctl %0, status\n\twrctl status, zero" : "=r"(status) : : "memory");
    BEFORE_JOIN(ENTRY, ENTRY);
    if (nested_interrupts == 0) {
        BLOCK(IN_TASK, ENTRY);
        BEFORE_JOIN(IN_TASK, ENTRY);
        if (scheduler_locks == 0) {
            BLOCK(UNLOCKED, IN_TASK);
            choose_task();
            BEFORE_JOIN(UNLOCKED, ENTRY);
            if (chosen_task != running_task) {
                BLOCK(SWITCH, UNLOCKED);
                chosen_context = &saved_contexts[chosen_task];
                switches_to[chosen_task]++;
                task_switches++;
                switch_task();
                /* Other tasks have used the signature meanwhile. */
                FIRST_BLOCK(SWITCH);
                BEFORE_JOIN(SWITCH, ENTRY);
            }
        }
    }
    JOIN_BLOCK(LEAVE, ENTRY);
    __asm__ volatile("wrctl status, %0" : : "r"(status) : "memory");
}
