#include "sim/boards/boards.h"

struct board *board_choose(const struct options *options, const struct program *program,
                           GError **error) {
    static const char *const names[] = {"mpc565", NULL};
    unsigned choice = 0;
    (void)program;
    return options_choice(options, "board", names, &choice, error) ? board_mpc565() : NULL;
}
