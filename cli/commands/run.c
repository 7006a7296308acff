// `flipsim run` runs a program once, without faults.
#include <unistd.h>

#include "cli/command.h"
#include "cli/gdb_session.h"
#include "library/machine.h"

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

static bool debug_and_finish(struct listener *listener, struct run *run, unsigned format,
                             GError **error) {
    observer_begin_recording(run->criteria->observer, run->golden->machine);
    bool is_killed = false;
    if (!gdb_session_at_start(listener, run->golden, &is_killed, error) || is_killed)
        return is_killed;
    return finish_run(TERMINAL(format), run, error);
}

bool run_command(const struct invocation *invocation, GError **error) {
    OWNED(listener) listener = listener_new(&invocation->config->debug, error);
    if (!listener)
        return false;
    struct front_end terminal = {.messages = MESSAGES};
    OWNED(flipsim_options)
    options = options_from_config(FLIPSIM_RUN, invocation->config, &terminal);
    struct flipsim_error *failure = NULL;
    struct flipsim_machine *machine =
        flipsim_machine_open(invocation->arguments[0], options, &failure);
    if (!machine)
        return error_take_cause(failure, error);
    bool is_done = debug_and_finish(listener, machine->run, invocation->format, error);
    flipsim_machine_close(machine);
    return is_done;
}
