// The built-in boards.
#ifndef SIM_BOARDS_BOARDS_H
#define SIM_BOARDS_BOARDS_H

#include "sim/load/board.h"

struct board *board_mpc565(void);

#endif
