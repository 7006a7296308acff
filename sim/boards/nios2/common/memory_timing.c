// Wait states, counted from the stages that an access passes in the generated hardware.
// docs/reference/nios2-boards.md explains each number.
#include "sim/boards/nios2/common/base_board.h"

enum {
    ON_CHIP_LATENCY = 1,
    SRAM_LATENCY = 2, // The controller registers the address, and then the data.
    USUAL_CAS_LATENCY = 3,
    SDRAM_CONTROLLER_STAGES = 4, // Input queue, state machine, command register, data register.
    SDRAM_RETURN_QUEUE = 3,      // In the interconnect.
    SDRAM_ROW_CHANGE = 6,        // Close, precharge, wait, idle, activate, wait.
    FLASH_ACCESS_NS = 100,
    ARBITER = 1,              // Between the two masters. It grants a request in the cycle after.
    REQUEST_REGISTER = 1,     // The core's, on its data master.
    ACKNOWLEDGE_REGISTER = 1, // The interconnect's, for a store.
};

// The transfers that make up a word.
static unsigned beats(const struct memory_chip *chip) {
    unsigned usual_width = chip->kind == MEMORY_ON_CHIP ? 32 : 16;
    return MAX(32 / (chip->width ? chip->width : usual_width), 1);
}

// From the request until the whole word is there.
static unsigned read_cycles(const struct memory_chip *chip, uint64_t clock_hz) {
    unsigned later_beats = beats(chip) - 1;
    switch (chip->kind) {
    case MEMORY_SRAM:
        return SRAM_LATENCY + later_beats;
    case MEMORY_SDRAM:
        return later_beats + SDRAM_CONTROLLER_STAGES + SDRAM_RETURN_QUEUE +
               (chip->latency ? chip->latency : USUAL_CAS_LATENCY);
    case MEMORY_FLASH:
        return beats(chip) * (unsigned)(1 + (clock_hz * FLASH_ACCESS_NS - 1) / 1000000000);
    default:
        return (chip->latency ? chip->latency : ON_CHIP_LATENCY) + later_beats;
    }
}

static uint8_t as_waits(unsigned cycles) {
    return (uint8_t)MIN(cycles, WAIT_STATE_LIMIT);
}

static void time_memory(const struct board *board, struct region *region, bool holds_code) {
    bool is_on_bus = region->chip.kind != MEMORY_TIGHTLY_COUPLED;
    bool has_icache = board->caches[ICACHE].bytes;
    // A cache that is not modelled always hits.
    bool fetches_wait = is_on_bus && (board->models_caches || !has_icache);
    bool data_waits = is_on_bus && (board->models_caches || !board->caches[DCACHE].bytes);
    unsigned read = ARBITER + read_cycles(&region->chip, board->clock_hz);
    unsigned write = ARBITER + ACKNOWLEDGE_REGISTER + beats(&region->chip) - 1;
    // The controller keeps one row open, so data takes it from the code and gives it back.
    bool changes_rows = region->chip.kind == MEMORY_SDRAM && !has_icache && holds_code;
    unsigned overhead = REQUEST_REGISTER + (changes_rows ? 2 * SDRAM_ROW_CHANGE : 0);
    // The core's own cycles include the latency of on-chip memory.
    region->fetch_wait = as_waits(fetches_wait ? read - ON_CHIP_LATENCY : 0);
    region->load_wait = as_waits(data_waits ? overhead + read : 0);
    region->store_wait = as_waits(data_waits ? overhead + write : 0);
    region->burst = region->chip.kind == MEMORY_FLASH ? 0 : (uint8_t)beats(&region->chip);
}

void board_time_memories(struct board *board, const struct program *program) {
    for (unsigned i = 0; i < board->regions->len; i++) {
        struct region *region = board_region(board, i);
        if (region->chip.kind != MEMORY_AS_GIVEN)
            time_memory(board, region, region == board_region_at(board, program->entry));
    }
}
