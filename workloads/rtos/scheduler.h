/* The part of the kernel that chooses a task and switches to it. */
#ifndef WORKLOADS_RTOS_SCHEDULER_H
#define WORKLOADS_RTOS_SCHEDULER_H

#include "context.h"
#include "kernel.h"

#define TASK_BIT(number) (1U << (number))

extern uint32_t running_task;
extern uint32_t ready_tasks;
extern struct context *saved_contexts[TASKS];

/* Returns when the caller is the most urgent ready task. Interrupts must be disabled. */
void schedule(void);

/* The same, for the first switch and for the tick. Only thesis/ has other code for those. */
#ifdef SEPARATE_DISPATCH
void dispatch(void);
#else
#define dispatch schedule
#endif

#endif
