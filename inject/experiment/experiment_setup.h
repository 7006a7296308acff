// All that experiments on one program share: the system, its golden run, and how to judge a run.
// Once made it never changes, so threads may share it.
//
//     OWNED(experiment_setup) setup = experiment_setup_new(&config->experiment, error);
//     OWNED(machine) machine = experiment_machine_new(setup);
#ifndef INJECT_EXPERIMENT_EXPERIMENT_SETUP_H
#define INJECT_EXPERIMENT_EXPERIMENT_SETUP_H

#include "inject/experiment/golden_run.h"
#include "inject/experiment/variables_outside_outputs.h"
#include "inject/model/fault_model.h"

struct experiment_setup {
    const struct experiment_config *config;
    struct system *system;
    struct criteria *criteria;
    struct model model;
    struct golden *golden;
    const struct state *end; // Of the golden run.
    GByteArray **expected;   // By stream; NULL for one that is no output.
    GPtrArray *continued;    // The streams of a golden run continued past a timed end, or NULL.
    struct limit timeout;
    struct verdict_kind kinds[VERDICT_KIND_LIMIT]; // The ways in which an experiment can end.
    unsigned kind_count, first_detector_kind;
    struct output_monitor *monitor; // Or NULL.
    struct memory_usage *usage;     // See golden_memory_usage.
    struct uncovered *uncovered;    // NULL unless the owner sets it, before other threads start.
};

// Makes the golden run. The configuration must outlive the result.
struct experiment_setup *experiment_setup_new(const struct experiment_config *config,
                                              GError **error);
DEFINE_OBJECT(experiment_setup)

// Whether a time-out is a multiple of the golden run's length, like 10x, and not a moment.
bool timeout_parse_factor(const char *text, double *factor);

// It is worked out when it is first needed, by whichever thread needs it.
struct memory_usage *golden_memory_usage(const struct experiment_setup *setup);

// Refuses a golden run by which faults cannot be judged.
bool experiment_setup_check(const struct experiment_setup *setup, GError **error);

static inline bool run_was_corrected(const struct experiment_setup *setup,
                                     const struct machine *machine) {
    return (machine->state->flags & STATE_CORRECTED) ||
           conditions_hold(setup->criteria->corrected, machine);
}

// A machine at the start of the run, which compares its streams with the golden run's.
struct machine *experiment_machine_new(const struct experiment_setup *setup);

#endif
