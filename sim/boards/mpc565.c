#include "isa/ppc/ppc.h"
#include "sim/boards/boards.h"
#include "sim/devices/device.h"

struct board *board_mpc565(void) {
    struct board *board = board_new("mpc565", &ppc_mpc565_core, 40000000);
    board_add_region(board, (struct region){.name = "flash", .base = 0, .size = 1 << 20});
    board_add_region(
        board,
        (struct region){.name = "ram", .base = 0x3F7000, .size = 36 << 10, .is_writable = true});
    board_add_device(board, (struct device){&sci_device, "sci1", 0x305008, 8});
    board_add_device(board, (struct device){&sci_device, "sci2", 0x305020, 8});
    return board;
}
