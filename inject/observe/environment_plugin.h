// A user's library that follows include/flipsim/environment.h, loaded and set up for one system.
#ifndef INJECT_OBSERVE_ENVIRONMENT_PLUGIN_H
#define INJECT_OBSERVE_ENVIRONMENT_PLUGIN_H

#include "base/owning_object.h"
#include "include/flipsim/environment.h"
#include "sim/machine/machine.h"

enum { ENVIRONMENT_OBSERVATION_LIMIT = 64 };

// An environment that is part of the program which calls flipsim. A setting has it in `hosted`, and
// its name in angle brackets.
struct hosted_environment {
    struct flipsim_environment interface;
    void *context;
    char *digest; // Stands for the hash of a library.
};

struct environment {
    const struct flipsim_environment *interface;
    uint32_t slot;     // Of its state.
    GArray *variables; // Of struct numeric_variable.
    unsigned first_item, item_count;

    // These are for a hosted one, as only that can fail.
    const struct hosted_environment *hosted;
    struct golden_calls *golden_calls;
    bool is_recording; // The golden run is being made. The owner sets it, if there are calls.
    char *failure;     // The first, or NULL. Threads share it, so it is accessed atomically.
};

// Adds its state to the system, and what it observes to `items`. It sets the option's digest. One
// from a database is refused, so that opening a file never loads a library.
struct environment *environment_load(struct system *system, struct setting *setting, GArray *items,
                                     GError **error);
DEFINE_OBJECT(environment)

// Both set in `values`, which go by item, what it observes.
void environment_exchange(struct environment *environment, struct machine *machine, uint32_t loop,
                          double *values);
enum flipsim_ruling environment_judge(struct environment *environment, struct machine *machine,
                                      uint32_t loops, double *values);

// For a callback that cannot go on. The environment is not called again, and all that is run with
// it from then on is worthless.
void environment_fail(struct flipsim_target *interface, const char *message);
// Fails if that has happened. Call it after a run, and before its result is used.
bool environment_check(const struct environment *environment, GError **error);

// A plain name, without a dot, a slash or angle brackets, is that of one of flipsim's own.
bool environment_is_bundled(const char *name);
// The name of the bundled one that makes that observation at the end of a run, or NULL.
const char *environment_bundled_observing(const char *observation);

#endif
