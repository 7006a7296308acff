#include "cli/gdb_session.h"

#include <stdio.h>

#include "inject/gdb/server.h"
#include "isa/cpu/gdb_view.h"

static bool serve(struct listener *listener, struct reversible_run *run, bool *is_killed,
                  GError **error) {
    const struct system *system = run->machine->system;
    g_autofree char *file = g_path_get_basename(system->program->path);
    g_autofree char *name =
        g_strconcat("/", g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_'), NULL);
    fflush(stdout);
    fprintf(stderr, "Waiting for GDB: %s -ex 'target remote 127.0.0.1:%u'\n",
            system->core->arch->gdb->command, listener->port);
    OWNED(link) link = listener_accept(listener, error);
    return link && server_serve(link, run, name, is_killed, error);
}

bool gdb_session_at_fault(void *listener, const struct experiment_setup *setup,
                          const struct site *fault, GError **error) {
    if (((struct listener *)listener)->socket < 0)
        return true;
    OWNED(reversible_run) run = reversible_run_new_at_fault(setup, fault);
    return serve(listener, run, &(bool){false}, error);
}

bool gdb_session_at_start(struct listener *listener, struct golden *golden, bool *is_killed,
                          GError **error) {
    if (listener->socket < 0)
        return true;
    OWNED(reversible_run) run = reversible_run_new(golden->machine->system, golden->limit);
    if (!serve(listener, run, is_killed, error))
        return false;
    if (!*is_killed)
        reversible_run_repeat_edits(run, golden->machine);
    return true;
}
