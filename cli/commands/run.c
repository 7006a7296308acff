// `flipsim run` runs a program once, without faults.
#include <unistd.h>

#include "cli/command.h"
#include "cli/gdb_session.h"
#include "inject/model/experiment_system.h"
#include "metrics/golden/run_and_print.h"

static bool finish_run(const struct printer *out, struct run *run, GError **error) {
    if (!run_to_end(out, run, error))
        return false;
    if (run->is_line_open && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
        print(MESSAGES, "\n"); // The summary starts a line of its own.
    if (!run_print_results(out, run, error))
        return false;
    warn_of_board(run->golden->machine->system->board);
    run_print_summary(MESSAGES, run);
    bool has_succeeded = run_has_succeeded(run);
    run_warn_of_last_wait(MESSAGES, run);
    return has_succeeded;
}

bool run_command(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    config_set(config, OPTION(experiment.system.program), invocation->arguments[0], NULL);
    OWNED(listener) listener = listener_new(&config->debug, error);
    OWNED(system) system = listener ? experiment_system_new(&config->experiment, error) : NULL;
    OWNED(criteria) criteria = system ? criteria_new(system, &config->experiment, error) : NULL;
    OWNED(device_log) devices = criteria ? device_log_new(system) : NULL;
    OWNED(golden) golden = criteria ? golden_new(system, config->experiment.limit, error) : NULL;
    if (!golden)
        return false;
    warn_of_board(system->board);
    observer_begin_recording(criteria->observer, golden->machine);
    bool is_killed = false;
    if (!gdb_session_at_start(listener, golden, &is_killed, error) || is_killed)
        return is_killed;
    return finish_run(TERMINAL(invocation->format),
                      &(struct run){golden, criteria, devices, &config->experiment.system, false},
                      error);
}
