// `flipsim place --suggest`.
#ifndef CLI_PLACE_SUGGESTION_H
#define CLI_PLACE_SUGGESTION_H

#include "cli/command.h"

bool print_suggestion(const struct invocation *invocation, GError **error);

#endif
