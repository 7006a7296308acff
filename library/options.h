// The public options, and what the command line adds to them.
#ifndef LIBRARY_OPTIONS_H
#define LIBRARY_OPTIONS_H

#include "base/numeric_defaults.h"
#include "library/errors.h"
#include "metrics/render/printer.h"
#include "metrics/tally/campaign_runner.h"

// What only a command in a terminal has. Without one, the options that need it cannot be set.
struct front_end {
    const struct printer *messages; // For what is no part of the results.
    void *context;

    // For `campaign`. All but `advance` of the watcher are called, between `prepare` and
    // `conclude`.
    const char *executable; // What Slurm jobs run.
    struct campaign_watcher watcher;
    void (*prepare)(void *context, const struct campaign_set *set);
    void (*conclude)(void *context, const struct campaign_set *set, bool has_finished);

    // For `inject` and `replay`: called when a single fault has been shown.
    bool (*debug)(void *context, const struct experiment_setup *setup, const struct site *fault,
                  GError **error);
    int reset_output; // The descriptor that the command of `reset` prints to.
};

struct flipsim_options {
    enum flipsim_command command;
    struct config *config;
    GArray *described;       // Of struct flipsim_option.
    GPtrArray *environments; // Of struct hosted_environment, to which settings point.
    void (*warn)(void *context, const char *message);
    void *warn_context;
    const struct front_end *front_end; // Or NULL.
};

DEFINE_OWNED(flipsim_options)

// With a copy of the configuration. The front end may be NULL, and must outlive them.
struct flipsim_options *options_from_config(enum flipsim_command command,
                                            const struct config *config,
                                            const struct front_end *front_end);

// The copy that one call works on, as resolving a setting changes it. `given` may be NULL.
struct flipsim_options *options_for_call(const struct flipsim_options *given,
                                         enum flipsim_command command, GError **error);

// A printer for results in that format, by the value of the option. They are dropped if the stream
// is NULL. It lasts as long as the options.
const struct printer *options_printer(struct flipsim_options *options, FILE *stream,
                                      unsigned format);

// Gives the board's warnings that have come up since the last call.
void options_warn_of_board(struct flipsim_options *options, const struct board *board);

#endif
