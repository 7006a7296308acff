// A board as plain data: its core, memories and devices.
#ifndef SIM_LOAD_BOARD_H
#define SIM_LOAD_BOARD_H

#include "base/options.h"
#include "sim/load/program.h"

enum { WAIT_STATE_LIMIT = 63 };

struct region {
    const char *name;
    uint32_t base, size; // Multiples of 4.
    bool is_writable;
    uint8_t fetch_wait, load_wait, store_wait; // Cycles added to each access.
};

struct device {
    const struct device_type *type;
    const char *name;
    uint32_t base, size;
};

struct board {
    const char *name;
    struct core core;
    uint64_t clock_hz;
    GArray *regions, *devices;
    GStringChunk *names;
};

struct board *board_new(const char *name, const struct core *core, uint64_t clock_hz);
void board_free(struct board *board);
DEFINE_OWNED(board)

// Both copy the name.
void board_add_region(struct board *board, struct region region);
void board_add_device(struct board *board, struct device device);

// The one that --board names, or else the one that suits the program.
struct board *board_choose(const struct options *options, const struct program *program,
                           GError **error);

// Like "flash 0x00000000-0x000fffff, ram ...". The caller frees it.
char *board_describe_memory(const struct board *board);

#endif
