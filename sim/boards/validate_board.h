// What a board must satisfy. Messages name the line of the part at fault.
#ifndef SIM_BOARDS_VALIDATE_BOARD_H
#define SIM_BOARDS_VALIDATE_BOARD_H

#include "sim/memory/board.h"

// Its parts are within the limits and apart. The file `source` is blamed when no part can be.
bool board_check(const struct board *board, const char *source, GError **error);

// Its memory holds the program. `source` is NULL for a built-in board.
bool board_check_program(const struct board *board, const struct program *program,
                         const char *source, GError **error);

enum { CACHE_BYTE_LIMIT = 1 << 20, CACHE_LINE_LIMIT = 256, CACHE_WAY_LIMIT = 64 };

// Refuses a geometry that cannot be modelled.
bool board_check_cache(const struct cache_config *cache, enum cache_kind kind, GError **error);

#endif
