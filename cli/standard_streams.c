#include "cli/standard_streams.h"

void terminal_warn(void *unused G_GNUC_UNUSED, const char *warning) {
    // Flushing keeps the warning after the results, even when both streams go to one file.
    (void)fflush(stdout);
    print_line(MESSAGES, "flipsim: warning: %s", warning);
}

void warn_of_hidden_replacement(const char *name, const char *database) {
    print_warning(MESSAGES,
                  "the new campaign '%s' is stored but not yet whole, so %s still shows the old "
                  "one; run or merge the rest",
                  name, database);
}

void warn_of_board(const struct board *board) {
    for (unsigned i = 0; i < board->warnings->len; i++)
        print_warning(MESSAGES, "%s", (char *)board->warnings->pdata[i]);
    g_ptr_array_set_size(board->warnings, 0);
}

const struct printer *terminal_printer(struct printer *out, struct markup *markup,
                                       unsigned choice) {
    *out = *MESSAGES;
    out->stream = stdout;
    if (choice < FIRST_MARKUP) {
        out->format = choice;
    } else if (choice < CHOICE_JUNIT) {
        markup->language = choice - FIRST_MARKUP;
        out->markup = markup;
    }
    return out;
}
