#include "sim/load/board.h"

struct board *board_new(const char *name, const struct core *core, size_t core_size,
                        uint64_t clock_hz) {
    struct board *board = g_new0(struct board, 1);
    board->names = g_string_chunk_new(256);
    board->name = g_string_chunk_insert(board->names, name);
    board->core = g_memdup2(core, core_size);
    board->clock_hz = clock_hz;
    board->regions = g_array_new(false, false, sizeof(struct region));
    board->devices = g_array_new(false, false, sizeof(struct device));
    board->forced_values = g_array_new(false, false, sizeof(struct forced_value));
    board->initial_registers = g_array_new(false, false, sizeof(struct initial_register));
    board->address_mask = UINT32_MAX;
    board->warnings = g_ptr_array_new_with_free_func(g_free);
    return board;
}

void board_free(struct board *board) {
    if (!board)
        return;
    g_free(board->core);
    g_array_unref(board->regions);
    g_array_unref(board->devices);
    g_array_unref(board->forced_values);
    g_array_unref(board->initial_registers);
    g_ptr_array_unref(board->warnings);
    g_string_chunk_free(board->names);
    g_free(board);
}

void board_add_region(struct board *board, struct region region) {
    region.name = g_string_chunk_insert(board->names, region.name);
    g_array_append_val(board->regions, region);
}

void board_add_device(struct board *board, struct device device) {
    device.name = g_string_chunk_insert(board->names, device.name);
    g_array_append_val(board->devices, device);
}

char *board_describe_memory(const struct board *board) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < board->regions->len; i++) {
        const struct region *region = &g_array_index(board->regions, struct region, i);
        g_string_append_printf(text, "%s%s 0x%08x-0x%08x", i ? ", " : "", region->name,
                               region->base, region->base + (region->size - 1));
    }
    return g_string_free(text, false);
}
