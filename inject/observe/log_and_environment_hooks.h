// All that a run observes beside its outputs: logs and environments at each loop, and at the end
// the classes of its console and its timing. It also feeds each loop its recorded values.
//
// It records the golden run's values. A faulty machine whose `hook_context` is an observation log
// records there what differs.
#ifndef INJECT_OBSERVE_LOG_AND_ENVIRONMENT_HOOKS_H
#define INJECT_OBSERVE_LOG_AND_ENVIRONMENT_HOOKS_H

#include "inject/model/observation_log.h"
#include "inject/observe/control_loop.h"
#include "inject/observe/environment_plugin.h"
#include "inject/observe/logged_variables.h"
#include "inject/observe/recorded_inputs.h"

enum { ENVIRONMENT_LIMIT = 4, GOLDEN_NOTE_LIMIT = 4000000 };

#define NO_ITEM UINT_MAX

struct observer_state {
    uint32_t has_started, loops;
    uint32_t notes;      // A list in the observation log.
    uint32_t wrong_logs; // A bit for each that has left its tolerance.
    uint32_t has_failed; // A log or a plant has been wrong in some loop.
};

struct observer {
    struct hook at_start, at_loop;
    struct system *system;
    struct loop_plan plan;
    uint32_t slot; // Of its state.
    GArray *items; // Of struct observed.
    GArray *logs;
    struct feed *feed;
    GPtrArray *environments;
    struct limit deadline;
    // If set, this is called before `has_failed` is set.
    const struct hook *on_failure;
    unsigned loops_item, console_item, deadline_item;

    const struct machine *recorded; // The golden run's, while it runs.
    bool has_recorded;
    GArray *golden;       // Of struct note: those of each loop, then those of the end.
    unsigned loop_length; // Notes in a loop.
    uint32_t golden_loops;
    enum flipsim_ruling golden_ruling;
    // A plant's judge fails the golden run in mid-run, so it must be one that rules on the end.
    bool judges_only_the_end;
};

// Resolves the loop, the feed, the logs, the environments and the deadline. The system has its cut
// already.
struct observer *observer_new(struct system *system, const struct experiment_config *config,
                              GError **error);
DEFINE_OBJECT(observer)

// To be called before and after the golden run.
void observer_begin_recording(struct observer *observer, const struct machine *golden);
bool observer_end_recording(struct observer *observer, struct machine *golden, GError **error);

// Whether one of them is part of the calling program.
bool observer_has_hosted_environment(const struct observer *observer);
// environment_check for each of them.
bool observer_check_environments(const struct observer *observer, GError **error);
// Whether an environment finds fault with the golden run.
bool observer_rejects_golden_run(const struct observer *observer);
// Refuses a golden run with fewer loops than the options name.
bool observer_check_loops(const struct observer *observer, GError **error);

struct findings {
    enum flipsim_ruling ruling; // The most severe of the environments' rulings.
    uint32_t wrong_logs, notes;
    // What had gone wrong in the loops, and so stays wrong however the run ends.
    uint32_t wrong_logs_in_loops;
    bool has_plant_failed;
};

// Observes the end of a run. It leaves the machine as it is.
struct findings observer_finish(const struct observer *observer, struct machine *machine,
                                bool is_detected);

static inline bool observer_has_failed(const struct observer *observer,
                                       const struct machine *machine) {
    return ((const struct observer_state *)state_part(machine->state, observer->slot))->has_failed;
}

// Whether it has nothing to observe.
static inline bool observer_is_idle(const struct observer *observer) {
    return observer->items->len + observer->environments->len == 0;
}

// Whether one of its environments judges runs.
bool observer_has_judge(const struct observer *observer);
// Whether it has logs or a judge, which are results as outputs are.
bool observer_judges(const struct observer *observer);

#endif
