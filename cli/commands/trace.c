// `flipsim trace` lists or stores the instructions of a run.

#include "base/number.h"
#include "cli/command.h"
#include "inject/campaign/campaign.h"
#include "inject/experiment/criteria.h"
#include "inject/model/experiment_system.h"
#include "metrics/golden/print_trace.h"

// A run that crashes is traced up to there, as that is when a trace helps most.
bool trace_command(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    config_set(config, OPTION(experiment.system.program), invocation->arguments[0], NULL);
    OWNED(system) system = experiment_system_new(&config->experiment, error);
    OWNED(criteria) criteria = system ? criteria_new(system, &config->experiment, error) : NULL;
    OWNED(golden) golden = criteria ? golden_new(system, config->experiment.limit, error) : NULL;
    OWNED(scope) scope = golden ? scope_new(system, &config->experiment, error) : NULL;
    if (!scope)
        return false;
    warn_of_board(system->board);
    const char *database = config->database;
    uint64_t count;
    if (!database) {
        trace_print(TERMINAL(invocation->format), golden, scope,
                    TERMINAL(invocation->format)->format != FORMAT_TEXT || config->shows_registers);
    } else if (trace_store(database, golden, scope, config, &count, error)) {
        g_autofree char *name = config_campaign_name(config);
        print_line(MESSAGES, "Stored %s instructions as %s", GROUPED(count), name);
    } else {
        return false;
    }
    return !ferror(stdout) && golden_check_end(golden, error);
}
