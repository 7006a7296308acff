// `flipsim report` prints stored results, writes the HTML page, and applies the gate.
#include "cli/command.h"
#include "library/options.h"

bool report_command(const struct invocation *invocation, GError **error) {
    struct front_end terminal = {.messages = MESSAGES};
    OWNED(flipsim_options)
    options = options_from_config(FLIPSIM_REPORT, invocation->config, &terminal);
    struct flipsim_error *failure = NULL;
    return flipsim_report(invocation->arguments[0], options, stdout, &failure) ||
           error_take_cause(failure, error);
}
