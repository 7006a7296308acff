#include "scheduler.h"

#include "signatures.h"

uint32_t running_task = IDLE_TASK;
uint32_t ready_tasks = TASK_BIT(IDLE_TASK);
struct context *saved_contexts[TASKS];
uint32_t task_switches;

/* The signatures of schedule()'s basic blocks. Any two differ in four bits or more. */
enum { ENTRY = 0x0F, TEST = 0x33, ADVANCE = 0x55, CHOSEN = 0x69, SWITCH = 0x96, LEAVE = 0xAA };

/* It calls nothing but the switch itself, so that this one name covers the whole scheduler. */
void schedule(void) {
    FIRST_BLOCK(ENTRY);
    uint32_t next = 0;
    BEFORE_JOIN(ENTRY, ENTRY);
    for (;;) {
        JOIN_BLOCK(TEST, ENTRY);
        if (ready_tasks & TASK_BIT(next))
            break;
        BLOCK(ADVANCE, TEST);
        next++;
        BEFORE_JOIN(ADVANCE, ENTRY);
    }
    BLOCK(CHOSEN, TEST);
    BEFORE_JOIN(CHOSEN, CHOSEN);
    if (next != running_task) {
        BLOCK(SWITCH, CHOSEN);
        uint32_t previous = running_task;
        running_task = next;
        task_switches++;
        /* The task that later switches back does so from here too, so the signature still fits. */
        context_switch(&saved_contexts[previous], saved_contexts[next]);
        BEFORE_JOIN(SWITCH, CHOSEN);
    }
    JOIN_BLOCK(LEAVE, CHOSEN);
}
