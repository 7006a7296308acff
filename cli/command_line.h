// The words after a command's name, as its options and arguments.
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "cli/command.h"

// argv[0] is the command's name. With --help among the words, it only prints the help.
bool command_line_run(const struct command *command, int argc, char **argv, GError **error);

void command_line_print_help(const struct command *command);

#endif
