// `flipsim serve` runs the workbench until it is interrupted.
#include <unistd.h>

#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/workbench/workbench.h"

enum { PAUSE_MICROSECONDS = 20000 };

bool serve_command(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    struct workbench *workbench = workbench_new(config, invocation->arguments[0], error);
    if (!workbench)
        return false;
    catch_interruptions();
    OWNED(http_server)
    server = http_server_new((unsigned)config->port.value, workbench_site(workbench), error);
    if (!server)
        return false;
    print_line(TERMINAL(FORMAT_TEXT), "The workbench is at %s", server->address);
    (void)fflush(stdout);
    if (isatty(STDERR_FILENO))
        print_line(MESSAGES, "Results go to %s. Ctrl-C stops it.", workbench->database);
    while (!was_interrupted())
        g_usleep(PAUSE_MICROSECONDS);
    workbench_close(workbench);
    // Other threads can only be reading by now, which may take seconds and is of no more use.
    _exit(0);
}
