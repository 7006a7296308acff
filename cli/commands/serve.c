// `flipsim serve` runs the workbench until it is interrupted.
#include <dlfcn.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/workbench/workbench.h"

enum { PAUSE_MICROSECONDS = 20000 };

static struct http_server *start_server(unsigned port, struct http_site site, GError **error) {
    g_autofree char *path = file_module_path("http_server.so");
    void *module = dlopen(path, RTLD_NOW);
    __typeof__(http_server_new) *start = module ? dlsym(module, "http_server_new") : NULL;
    if (!start)
        error_set(error, ERROR_JOB_FAILED, "cannot load the server (%s); install flipsim again",
                  dlerror());
    return start ? start(port, site, error) : NULL;
}

bool serve_command(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    struct workbench *workbench = workbench_new(config, invocation->arguments[0], error);
    if (!workbench)
        return false;
    catch_interruptions();
    OWNED(http_server)
    server = start_server((unsigned)config->port.value, workbench_site(workbench), error);
    if (!server)
        return false;
    print_line(TERMINAL(FORMAT_TEXT), "The workbench is at %s", server->address);
    (void)fflush(stdout);
    if (isatty(STDERR_FILENO))
        print_line(MESSAGES, "Results go to %s. Ctrl-C stops it.", workbench->database);
    workbench_count_ahead(workbench);
    while (!was_interrupted())
        g_usleep(PAUSE_MICROSECONDS);
    workbench_close(workbench);
    // Other threads can only be reading by now, which may take seconds and is of no more use.
    _exit(0);
}
