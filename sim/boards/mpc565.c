#include "isa/ppc/ppc.h"
#include "sim/boards/boards.h"
#include "sim/devices/device.h"

struct board *board_mpc565(void) {
    struct board *board = board_new("mpc565", &ppc_mpc565.core, sizeof ppc_mpc565, 40000000);
    board_add_region(board, (struct region){.name = "flash", .base = 0, .size = 1 << 20});
    board_add_region(
        board,
        (struct region){.name = "ram", .base = 0x3F7000, .size = 36 << 10, .is_writable = true});
    board_add_device(
        board, (struct device){.type = &sci_device, .name = "sci1", .base = 0x305008, .size = 8});
    board_add_device(
        board, (struct device){.type = &sci_device, .name = "sci2", .base = 0x305020, .size = 8});
    return board;
}
