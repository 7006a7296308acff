// Executes a set of state deltas for one epoch, alone or in lanes. Each then either has its
// verdict, or is in the delta queue at the epoch's end.
#ifndef INJECT_ENGINE_EPOCH_H
#define INJECT_ENGINE_EPOCH_H

#include "inject/engine/shortcut_plan.h"
#include "inject/engine/shortcuts/shared_workspace.h"
#include "sim/loops/acceleration/long_loops.h"

// The bytes of queued state deltas beyond which machines run straight to their verdicts.
enum { DELTA_QUEUE_BUDGET = 64 << 20 };

// For each call below, the workspace's golden machine must be at the state deltas' time.
struct epoch_runner *epoch_runner_new(const struct engine_plan *plan, struct workspace *work);
DEFINE_OBJECT(epoch_runner)

// Starts a pass over the golden run at that time.
void epoch_begin_pass(struct epoch_runner *runner, uint64_t time);

// With time shifts, the end may be before the set's time. With an end of NEVER, the machines run to
// their verdicts.
void epoch_run(struct epoch_runner *runner, struct delta_set *set, uint64_t end);
// Runs each to its verdict, and none in lanes.
void epoch_finish_alone(struct epoch_runner *runner, const struct delta_set *set);

// Looks for a loop that the state delta can skip or is proved to hang in, since lanes could do
// neither. If it finds one, the state delta has its verdict or is queued again. It has run for
// `astray` instructions off the golden run's path.
bool epoch_skip_loop(struct epoch_runner *runner, const struct delta_set *set,
                     const struct state_delta *delta, uint64_t astray);
// The same with long_loops_skip.
bool epoch_skip_long_loop(struct epoch_runner *runner, const struct delta_set *set,
                          const struct state_delta *delta, struct long_loops *loops,
                          uint64_t expected);

#endif
