// The ways to show stored faults that are run again.
#ifndef METRICS_EXPLAIN_REPLAY_H
#define METRICS_EXPLAIN_REPLAY_H

#include "inject/remote/resettable_target.h"
#include "inject/replay/propagation.h"
#include "inject/replay/replay_setup.h"
#include "metrics/render/printer.h"

// Explains the fault, how its error propagated, and how the run ended.
void replay_print_explanation(const struct printer *out, const struct replay *replay,
                              const struct experiment *experiment);
// The same, for a caller that has followed the error.
void replay_print_propagation(const struct printer *out, const struct replay *replay,
                              const struct experiment *experiment,
                              const struct propagation *propagation);

// Prints a row for each instruction of the faulty run from `time` on. `has_state` adds the
// registers, and the locations that differ from the golden run.
void replay_print_trace(const struct printer *out, const struct experiment_setup *setup,
                        const struct site *fault, uint64_t time, bool has_state);

// Fails if the replay's result is not the stored one. It only warns if the campaign was run by
// another version of the machine model.
bool replay_check_one(const struct printer *out, const struct replay *replay,
                      const struct stored_fault *fault, const struct experiment *experiment,
                      GError **error);

struct replay_counts {
    uint64_t differing;    // Faults whose outcome is not the stored one.
    uint64_t not_injected; // Faults that the target could not be given.
};

// Prints a row for each of the ids, with its stored outcome and the one that it has now. The faults
// run on the target, or in the simulator if `target` is NULL.
bool replay_check_all(const struct printer *out, const struct replay *replay, const GArray *ids,
                      const struct resettable_target *target, struct replay_counts *counts,
                      GError **error);

#endif
