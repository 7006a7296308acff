// A command of the program: its options, and a function from them to text.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/standard_streams.h"
#include "inject/config/config.h"

struct invocation {
    struct config *config;
    const char *const *arguments; // Ends with NULL.
    unsigned format;              // The value of --format, for TERMINAL.
};

// Failing without an error sets the exit status to 1 and prints nothing.
typedef bool command_function(const struct invocation *invocation, GError **error);

command_function run_command, board_command, trace_command, faults_command, inject_command,
    campaign_command, report_command, compare_command, replay_command, merge_command,
    metrics_command, predict_command, place_command, cc_command, serve_command;

struct command {
    const char *name;
    command_function *run;
    const struct option_spec *const *options; // From inject/config/option_table.c.
    // One is required unless this starts with "["; more are allowed if it ends with "...". If it
    // has "-OPTION", an option that is not the command's own, spelt in full, is an argument too.
    const char *arguments;
    const char *summary;
};

// argv[0] is the command's name. With --help among the words, it only prints the help.
bool command_line_run(const struct command *command, int argc, char **argv, GError **error);

void command_line_print_help(const struct command *command);

#endif
