/* For a large variable that is written before it is read. Start-up leaves it alone, so a run's
 * length follows the size of the input and not that of the buffer. */
#ifndef WORKLOADS_UNCLEARED_H
#define WORKLOADS_UNCLEARED_H

#define UNCLEARED __attribute__((section(".noinit")))

#endif
