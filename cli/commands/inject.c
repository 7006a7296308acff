// `flipsim inject` injects one fault and explains it.
#include "cli/command.h"
#include "cli/gdb_session.h"
#include "library/options.h"

bool inject_command(const struct invocation *invocation, GError **error) {
    OWNED(listener) listener = listener_new(&invocation->config->debug, error);
    if (!listener)
        return false;
    struct front_end terminal = {MESSAGES, listener, .debug = gdb_session_at_fault};
    OWNED(flipsim_options)
    options = options_from_config(FLIPSIM_INJECT, invocation->config, &terminal);
    struct flipsim_error *failure = NULL;
    return flipsim_inject(invocation->arguments[0], options, stdout, NULL, &failure) ||
           error_take_cause(failure, error);
}
