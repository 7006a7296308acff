#include "inject/analysis/breakpoints.h"

struct breakpoints {
    struct machine *machine;
    const struct loop_plan *plan;
    struct loop_counter loops;
    GHashTable *visits; // By PC, in this loop.
    struct breakpoint current;
};

static void arrive(struct breakpoints *breakpoints) {
    const struct state *state = breakpoints->machine->state;
    uint64_t loop = loop_counter_step(&breakpoints->loops, state);
    if (loop != breakpoints->current.loop)
        g_hash_table_remove_all(breakpoints->visits);
    size_t visits =
        GPOINTER_TO_SIZE(g_hash_table_lookup(breakpoints->visits, GUINT_TO_POINTER(state->pc))) + 1;
    g_hash_table_insert(breakpoints->visits, GUINT_TO_POINTER(state->pc), GSIZE_TO_POINTER(visits));
    breakpoints->current = (struct breakpoint){loop, visits};
}

static void restart(struct breakpoints *breakpoints) {
    machine_restore(breakpoints->machine, CHECKPOINT_OUTER);
    breakpoints->loops = loop_counter_for(breakpoints->plan);
    g_hash_table_remove_all(breakpoints->visits);
    arrive(breakpoints);
}

struct breakpoints *breakpoints_new(const struct rig *rig) {
    struct breakpoints *breakpoints = g_new0(struct breakpoints, 1);
    breakpoints->machine = rig_machine(rig);
    breakpoints->plan = &rig->criteria->observer->plan;
    breakpoints->visits = g_hash_table_new(NULL, NULL);
    restart(breakpoints);
    return breakpoints;
}

void breakpoints_free(struct breakpoints *breakpoints) {
    if (!breakpoints)
        return;
    machine_free(breakpoints->machine);
    g_hash_table_unref(breakpoints->visits);
    g_free(breakpoints);
}

struct breakpoint breakpoints_at(struct breakpoints *breakpoints, uint64_t time) {
    const struct state *state = breakpoints->machine->state;
    if (time < state->time)
        restart(breakpoints);
    while (state->time < time && state->end == RUNNING) {
        machine_step(breakpoints->machine);
        arrive(breakpoints);
    }
    return breakpoints->current;
}
