// What the vendor's system builder would derive from a list of parts.
#include "sim/boards/nios2/nios2.h"

#define TOP_BIT 0x80000000U

struct board *board_new_nios2(const char *name, const struct nios2_core *core, uint64_t clock_hz) {
    struct board *board = board_new(name, &core->core, sizeof *core, clock_hz);
    board->strays = STRAY_ALIASES;
    board->ignores_read_only_stores = true;
    board->host = &nios2_host;
    return board;
}

void board_complete_nios2(struct board *board, const struct program *program) {
    struct nios2_core *core = board_nios2_core(board);
    uint32_t last = 0;
    for (unsigned i = 0; i < board->regions->len; i++)
        last = MAX(last, board_region(board, i)->base + (board_region(board, i)->size - 1));
    // A described core may fetch from only some of the memories.
    if (core->instruction_address_bits < g_bit_storage(program->entry) ||
        core->instruction_address_bits == 0)
        core->instruction_address_bits = g_bit_storage(last);
    for (unsigned i = 0; i < board->devices->len; i++) {
        const struct device *device = board_device(board, i);
        last = MAX(last, device->base + (device->size - 1));
        core->wired_interrupts |= device->line;
    }
    core->data_address_bits = MAX(core->data_address_bits, g_bit_storage(last));
    nios2_derive_core(core);
    board->address_mask = nios2_data_address_mask(core) | (last & TOP_BIT);
    board_time_memories(board, program);
}
