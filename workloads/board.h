/* What a workload needs from its board. Each board's folder supplies console.h, with
 * console_open() and console_put(), and a start-up file that calls main() and defines _exit(). */
#ifndef WORKLOADS_BOARD_H
#define WORKLOADS_BOARD_H

#include "console.h"

enum { EXIT_UNRECOVERABLE = 1, EXIT_LENGTH_TOO_LARGE = 2 };

_Noreturn void _exit(int status);

#endif
