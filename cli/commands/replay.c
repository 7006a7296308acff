// `flipsim replay` runs stored faults again.
#include <unistd.h>

#include "cli/command.h"
#include "cli/gdb_session.h"
#include "library/options.h"

bool replay_command(const struct invocation *invocation, GError **error) {
    OWNED(listener) listener = listener_new(&invocation->config->debug, error);
    if (!listener)
        return false;
    // What the reset command prints goes to stderr, and so stays out of the results.
    struct front_end terminal = {MESSAGES, listener, .debug = gdb_session_at_fault,
                                 .reset_output = STDERR_FILENO};
    OWNED(flipsim_options)
    options = options_from_config(FLIPSIM_REPLAY, invocation->config, &terminal);
    struct flipsim_error *failure = NULL;
    return flipsim_replay(invocation->arguments[0], invocation->arguments + 1, options, stdout,
                          &failure) ||
           error_take_cause(failure, error);
}
