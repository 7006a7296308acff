// The public machine. machine.c opens it and reaches its state, machine_hooks.c runs it, and
// snapshot.c saves it.
#ifndef LIBRARY_MACHINE_H
#define LIBRARY_MACHINE_H

#include "library/options.h"
#include "metrics/golden/run_and_print.h"

enum activity {
    MACHINE_IDLE,
    MACHINE_IN_HOOK,
    MACHINE_EXECUTING, // Only an environment can call the library then.
};

// What has been done before the next instruction. Neither may be done twice.
struct step_progress {
    bool is_prepared; // By machine_prepare.
    // The hooks up to this number have seen the instruction.
    uint64_t last_hook;
};

struct flipsim_machine {
    struct watcher watcher; // First, so that its calls can find the rest.
    struct flipsim_options *options;
    struct run *run;
    struct machine *machine; // The run's.
    void *identity;          // An object that its snapshots share.

    enum activity activity;
    bool is_closed; // It is freed when the run returns.
    struct step_progress next;

    GArray *hooks; // Of struct machine_hook, by number.
    uint64_t last_hook;
    unsigned hooked_kinds;
    bool hooks_all_code;
    GArray *accesses; // Of struct flipsim_event: those of the last instruction.

    GHashTable *locations; // By name.
    struct flipsim_status status;
    char *exception;
};

// Refuses a call from an environment, and unless `hooks_may` one from a hook.
bool machine_check_caller(const struct flipsim_machine *machine, bool hooks_may,
                          struct flipsim_error **error);

void machine_init_hooks(struct flipsim_machine *machine);

#endif
