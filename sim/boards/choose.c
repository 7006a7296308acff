#include "sim/boards/boards.h"
#include "sim/boards/linux.h"
#include "sim/boards/nios2/nios2.h"

struct board *board_choose(const struct options *options, const struct program *program,
                           GError **error) {
    static const char *const names[] = {"mpc565", "de0-nano", "linux", NULL};
    unsigned choice = program_is_for_linux(program) ? 2 : program->arch == &nios2_arch;
    if (!options_choice(options, "board", names, &choice, error))
        return NULL;
    if (choice == 0)
        return board_mpc565();
    if (choice == 2)
        return board_linux(program);
    struct board *board = board_de0_nano();
    board_complete_nios2(board, program);
    return board;
}
