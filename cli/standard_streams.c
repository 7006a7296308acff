#include "cli/standard_streams.h"

void terminal_warn(void *unused G_GNUC_UNUSED, const char *warning) {
    // Flushing keeps the warning after the results, even when both streams go to one file.
    (void)fflush(stdout);
    print_line(MESSAGES, "flipsim: warning: %s", warning);
}

void warn_of_board(const struct board *board) {
    print_and_clear_warnings(MESSAGES, board->warnings);
}

const struct printer *terminal_printer(struct printer *out, struct markup *markup,
                                       unsigned choice) {
    *out = *MESSAGES;
    out->stream = stdout;
    return printer_choose_format(out, markup, choice);
}
