// The options that several commands take.
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "cli/command.h"

extern const struct option_spec machine_options[], judging_options[], scope_options[],
    fault_options[];

#endif
