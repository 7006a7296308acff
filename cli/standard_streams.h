// Sends results to stdout, and messages and warnings to stderr.
#ifndef CLI_STANDARD_STREAMS_H
#define CLI_STANDARD_STREAMS_H

#include "inject/config/options.h"
#include "metrics/render/format_choice.h"
#include "sim/memory/board.h"

// A printer for results, by the value of --format. It writes to stdout, and its warnings to stderr.
#define TERMINAL(choice) terminal_printer(&(struct printer){0}, &(struct markup){0}, choice)
const struct printer *terminal_printer(struct printer *out, struct markup *markup, unsigned choice);
// A printer for messages that are not part of the results.
#define MESSAGES \
    (&(const struct printer){stderr, FORMAT_TEXT, terminal_warn, NULL, options_render_flags, NULL})

void terminal_warn(void *unused, const char *warning);

// Prints the board's warnings that have come up since the last call.
void warn_of_board(const struct board *board);

#endif
