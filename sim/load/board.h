// A board as plain data: its core, memories and devices.
#ifndef SIM_LOAD_BOARD_H
#define SIM_LOAD_BOARD_H

#include "base/options.h"
#include "sim/load/program.h"

enum { WAIT_STATE_LIMIT = 63, DEVICE_SETTING_COUNT = 6, DEVICE_LIMIT = 512, REGION_LIMIT = 64 };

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
    uint32_t line;     // The bit of the core's interrupt lines that it drives, or 0.
    uint64_t clock_hz; // 0 for the core's.
    uint64_t settings[DEVICE_SETTING_COUNT]; // Its type says what they mean.
};

// From that cycle on, a word of a device reads as `value`. Later entries win.
struct forced_value {
    uint32_t address, value;
    uint64_t cycle;
};

struct initial_register {
    uint32_t slot, value;
};

// What an access does that no memory or device answers.
enum stray_rule {
    STRAY_FAULTS,
    STRAY_IGNORED, // A load gives 0; a fetch still faults.
    STRAY_ALIASES, // It goes to the largest region, which repeats at its size rounded up to 2^n.
};

struct board {
    const char *name;
    struct core *core;
    uint64_t clock_hz;
    GArray *regions, *devices; // None overlaps another.
    GArray *forced_values, *initial_registers;
    uint32_t address_mask; // The bits of a data address that reach the bus.
    enum stray_rule strays;
    bool ignores_read_only_stores; // Otherwise they fault.
    const struct host *host;       // Or NULL.
    GPtrArray *warnings;           // Lines for the user, which the board owns.
    GStringChunk *names;
};

// Copies the core, which is the start of a structure of `core_size` bytes.
struct board *board_new(const char *name, const struct core *core, size_t core_size,
                        uint64_t clock_hz);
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
