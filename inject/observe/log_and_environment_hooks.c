#include "inject/observe/log_and_environment_hooks.h"

#include <math.h>

#include "base/number.h"
#include "sim/bus/output_comparator.h"

enum { ITEM_LIMIT = LOGGED_NUMBER_LIMIT + ENVIRONMENT_OBSERVATION_LIMIT * ENVIRONMENT_LIMIT + 3 };

enum { CONSOLE_CORRECT, CONSOLE_INCORRECT, CONSOLE_MISSING };
static const char *const console_classes[] = {"correct", "incorrect", "missing", NULL};

enum { TIMELY_RESULT, LATE_RESULT, TIMELY_DETECTION, LATE_DETECTION, NO_RESULT };
static const char *const timing_classes[] = {"timely result",  "late result", "timely detection",
                                             "late detection", "no result",   NULL};

static void begin_values(const struct observer *observer, double *values) {
    for (unsigned i = 0; i < observer->items->len; i++)
        values[i] = NAN;
}

static void take_logs(const struct observer *observer, struct machine *machine, double *values) {
    for (unsigned i = 0; i < observer->logs->len; i++) {
        const struct log *log = &g_array_index(observer->logs, struct log, i);
        for (uint32_t element = 0; element < log->variable.count; element++)
            values[log->first_item + element] =
                numeric_variable_read(&log->variable, machine, element);
    }
}

static void record(const struct observer *observer, uint32_t loop, const double *values) {
    for (unsigned item = 0;
         item < observer->items->len && observer->golden->len <= GOLDEN_NOTE_LIMIT; item++)
        if (g_array_index(observer->items, struct observed, item).is_per_loop == (loop > 0))
            g_array_append_vals(observer->golden, &(struct note){0, item, loop, values[item]}, 1);
}

static uint32_t logs_refusing(const struct observer *observer, const struct note *golden,
                              double value) {
    for (unsigned i = 0; i < observer->logs->len; i++) {
        const struct log *log = &g_array_index(observer->logs, struct log, i);
        if (golden->item - log->first_item < log->variable.count)
            return log_accepts(log, golden->item - log->first_item, value, golden->value) ? 0
                                                                                          : 1U << i;
    }
    return 0;
}

// Loops past the golden run's have nothing to be compared with.
static void compare(const struct observer *observer, const struct machine *machine,
                    struct observer_state *state, uint32_t loop, const double *values) {
    size_t first = (size_t)(loop ? loop - 1 : observer->golden_loops) * observer->loop_length;
    size_t end = loop ? first + observer->loop_length : observer->golden->len;
    for (size_t i = first; i < end && loop <= observer->golden_loops; i++) {
        const struct note *golden = &g_array_index(observer->golden, struct note, i);
        double value = values[golden->item];
        if (are_same_bits(value, golden->value))
            continue;
        state->wrong_logs |= logs_refusing(observer, golden, value);
        if (machine->hook_context)
            state->notes = observation_log_add(
                machine->hook_context, (struct note){state->notes, golden->item, loop, value});
    }
}

static void note_values(const struct observer *observer, const struct machine *machine,
                        struct observer_state *state, uint32_t loop, const double *values) {
    if (machine == observer->recorded)
        record(observer, loop, values);
    else if (observer->has_recorded)
        compare(observer, machine, state, loop, values);
}

static void start(const struct hook *hook, struct machine *machine) {
    const struct observer *observer = (const struct observer *)hook;
    ((struct observer_state *)state_part(machine->state, observer->slot))->has_started = true;
}

// A plant is an environment that exchanges data in each loop.
static bool does_a_plant_fail(const struct observer *observer, struct machine *machine,
                              uint32_t loops) {
    double unused[ITEM_LIMIT];
    for (unsigned i = 0; i < observer->environments->len && !observer->judges_only_the_end; i++) {
        struct environment *environment = observer->environments->pdata[i];
        if (environment->interface->exchange &&
            environment_judge(environment, machine, loops, unused) == FLIPSIM_FAILED)
            return true;
    }
    return false;
}

// Only `on_failure` needs the moment of the first failure, so without it plants are not asked in
// mid-run.
static void look_for_failure(struct observer *observer, struct machine *machine,
                             struct observer_state *state) {
    if (machine == observer->recorded) {
        observer->judges_only_the_end |= does_a_plant_fail(observer, machine, state->loops);
    } else if (observer->on_failure && !state->has_failed &&
               (state->wrong_logs || does_a_plant_fail(observer, machine, state->loops))) {
        observer->on_failure->call(observer->on_failure, machine);
        state->has_failed = true;
    }
}

static void end_loop(const struct hook *hook, struct machine *machine) {
    struct observer *observer =
        (struct observer *)((const char *)hook - offsetof(struct observer, at_loop));
    struct observer_state *state = state_part(machine->state, observer->slot);
    if (observer->plan.has_start && !state->has_started)
        return;
    double values[ITEM_LIMIT];
    begin_values(observer, values);
    feed_apply(observer->feed, machine, ++state->loops);
    take_logs(observer, machine, values);
    for (unsigned i = 0; i < observer->environments->len; i++)
        environment_exchange(observer->environments->pdata[i], machine, state->loops, values);
    note_values(observer, machine, state, state->loops, values);
    look_for_failure(observer, machine, state);
    if (state->loops == observer->plan.count)
        machine_end(machine, END_UNTIL, 0);
}

static unsigned classify_console(const struct machine *machine) {
    const struct cut *cut = &machine->system->cut;
    const struct cut_state *state = state_part(machine->state, cut->state_slot);
    if (state->marks_seen < 2)
        return CONSOLE_MISSING;
    return stream_is_as_expected(machine, cut->stream) ? CONSOLE_CORRECT : CONSOLE_INCORRECT;
}

static unsigned classify_timing(const struct observer *observer, const struct state *state,
                                bool is_detected) {
    bool is_late =
        state->time > observer->deadline.time || state->cycles > observer->deadline.cycles;
    if (is_detected)
        return is_late ? LATE_DETECTION : TIMELY_DETECTION;
    if (state->end == RUNNING || state->end == END_TIMEOUT)
        return NO_RESULT;
    return is_late ? LATE_RESULT : TIMELY_RESULT;
}

static enum flipsim_ruling ask_environments(const struct observer *observer,
                                            struct machine *machine, uint32_t loops,
                                            double *values) {
    enum flipsim_ruling gravest = FLIPSIM_NO_RULING;
    for (unsigned i = 0; i < observer->environments->len; i++) {
        enum flipsim_ruling ruling =
            environment_judge(observer->environments->pdata[i], machine, loops, values);
        if (ruling != FLIPSIM_NO_RULING && (gravest == FLIPSIM_NO_RULING || ruling < gravest))
            gravest = ruling;
    }
    return gravest;
}

struct findings observer_finish(const struct observer *observer, struct machine *machine,
                                bool is_detected) {
    if (observer_is_idle(observer))
        return (struct findings){.ruling = FLIPSIM_NO_RULING};
    struct observer_state state =
        *(struct observer_state *)state_part(machine->state, observer->slot);
    double values[ITEM_LIMIT];
    begin_values(observer, values);
    if (!observer->plan.has_breakpoint)
        take_logs(observer, machine, values);
    enum flipsim_ruling ruling = ask_environments(observer, machine, state.loops, values);
    if (observer->loops_item != NO_ITEM)
        values[observer->loops_item] = state.loops;
    if (observer->console_item != NO_ITEM)
        values[observer->console_item] = classify_console(machine);
    if (observer->deadline_item != NO_ITEM)
        values[observer->deadline_item] =
            classify_timing(observer, machine->state, is_detected || ruling == FLIPSIM_DETECTED);
    uint32_t wrong_logs_in_loops = state.wrong_logs;
    note_values(observer, machine, &state, 0, values);
    if (observer->has_recorded && state.loops != observer->golden_loops)
        state.wrong_logs = UINT32_MAX;
    return (struct findings){
        .ruling = ruling,
        .wrong_logs = state.wrong_logs & ((1U << observer->logs->len) - 1),
        .notes = state.notes,
        .wrong_logs_in_loops = wrong_logs_in_loops,
        .has_plant_failed =
            ruling != FLIPSIM_NO_RULING && does_a_plant_fail(observer, machine, state.loops),
    };
}

bool observer_has_judge(const struct observer *observer) {
    for (unsigned i = 0; i < observer->environments->len; i++)
        if (((const struct environment *)observer->environments->pdata[i])->interface->judge)
            return true;
    return false;
}

bool observer_judges(const struct observer *observer) {
    return observer->logs->len > 0 || observer_has_judge(observer);
}

static void record_calls(const struct observer *observer, bool is_recording) {
    for (unsigned i = 0; i < observer->environments->len; i++) {
        struct environment *environment = observer->environments->pdata[i];
        environment->is_recording = is_recording && environment->golden_calls;
    }
}

bool observer_has_hosted_environment(const struct observer *observer) {
    for (unsigned i = 0; i < observer->environments->len; i++)
        if (((const struct environment *)observer->environments->pdata[i])->hosted)
            return true;
    return false;
}

bool observer_check_environments(const struct observer *observer, GError **error) {
    for (unsigned i = 0; i < observer->environments->len; i++)
        if (!environment_check(observer->environments->pdata[i], error))
            return false;
    return true;
}

void observer_begin_recording(struct observer *observer, const struct machine *golden) {
    record_calls(observer, true);
    observer->recorded = golden;
    g_array_set_size(observer->golden, 0);
}

bool observer_end_recording(struct observer *observer, struct machine *golden, GError **error) {
    observer->golden_ruling = observer_finish(observer, golden, false).ruling;
    observer->golden_loops =
        ((struct observer_state *)state_part(golden->state, observer->slot))->loops;
    if (!observer->has_recorded)
        logs_warn_of_unwritten(observer->logs, golden);
    observer->recorded = NULL;
    observer->has_recorded = true;
    record_calls(observer, false);
    if (!observer_check_environments(observer, error))
        return false;
    return observer->golden->len <= GOLDEN_NOTE_LIMIT ||
           refuse(error, "the golden run logs more than %s numbers; give fewer `loops` or logs",
                  GROUPED(GOLDEN_NOTE_LIMIT));
}

bool observer_rejects_golden_run(const struct observer *observer) {
    return observer->golden_ruling == FLIPSIM_DETECTED || observer->golden_ruling == FLIPSIM_FAILED;
}

bool observer_check_loops(const struct observer *observer, GError **error) {
    const struct loop_plan *plan = &observer->plan;
    bool has_count = plan->count != NEVER && !plan->ends_with_feed;
    uint64_t needed = has_count ? plan->count : plan->last != NEVER ? plan->last : 1;
    return !plan->has_breakpoint || observer->golden_loops >= needed ||
           refuse(error,
                  "the golden run ends after %s loops, before loop %s; check `loop`, `start` and "
                  "`loops`",
                  GROUPED(observer->golden_loops), GROUPED(needed));
}

static bool read_environment(void *context, struct setting *setting, GError **error) {
    struct observer *observer = context;
    if (observer->environments->len == ENVIRONMENT_LIMIT)
        return refuse(error, "a run has at most %d environments", ENVIRONMENT_LIMIT);
    struct environment *environment =
        environment_load(observer->system, setting, observer->items, error);
    if (!environment)
        return false;
    g_ptr_array_add(observer->environments, environment);
    return observer->plan.has_breakpoint || !environment->interface->exchange ||
           refuse(error, "it exchanges data at each loop; say where a loop ends, with `loop`");
}

static unsigned add_item(struct observer *observer, const char *name, const char *const *labels) {
    g_array_append_vals(observer->items, &(struct observed){g_strdup(name), labels, false}, 1);
    return observer->items->len - 1;
}

static bool read_deadline(void *context, struct setting *setting, GError **error) {
    struct observer *observer = context;
    struct when when;
    if (!when_parse(observer->system->program, observer->system->board, setting->text, &when,
                    error))
        return false;
    observer->deadline = when.limit;
    observer->deadline_item = add_item(observer, "@deadline", timing_classes);
    return !when.visit || refuse(error, "give a time, such as 10ms, or a count of instructions");
}

static bool attach(struct observer *observer, struct system *system, GError **error) {
    const struct loop_plan *plan = &observer->plan;
    observer->slot = system_reserve(system, sizeof(struct observer_state));
    if (system->cut.stream)
        observer->console_item = add_item(observer, "@console", console_classes);
    for (unsigned i = 0; i < observer->items->len; i++)
        observer->loop_length += g_array_index(observer->items, struct observed, i).is_per_loop;
    if (!plan->has_breakpoint)
        return true;
    observer->loops_item = add_item(observer, "@loops", NULL);
    return (!plan->has_start || system_add_hook(system, plan->start, &observer->at_start, error)) &&
           system_add_hook(system, when_reaching(plan->breakpoint), &observer->at_loop, error);
}

// Row N is fed as loop N ends, so one more loop follows the last.
static bool end_with_feed(const struct feed *feed, struct loop_plan *plan, GError **error) {
    uint64_t most = feed->shortest ? (uint64_t)feed->rows + 1 : NEVER;
    plan->ends_with_feed = feed->shortest && plan->count == NEVER;
    if (plan->ends_with_feed)
        plan->count = most;
    return plan->count <= most ||
           refuse(error, "it lasts for only %s loops; add rows, or lower `loops`", GROUPED(most)) ||
           prefix_error_with_setting(feed->shortest, error);
}

static void clear_item(void *item) {
    g_free(((struct observed *)item)->name);
}

struct observer *observer_new(struct system *system, const struct experiment_config *config,
                              GError **error) {
    OWNED(observer)
    observer = OBJECT_NEW(observer, .at_start = {start, false}, .at_loop = {end_loop, true},
                          .system = system, .loops_item = NO_ITEM, .console_item = NO_ITEM,
                          .deadline_item = NO_ITEM);
    observer->items = OWN_ARRAY(observer, struct observed);
    observer->golden = OWN_ARRAY(observer, struct note);
    observer->environments = OWN_LIST(observer, object_free);
    g_array_set_clear_func(observer->items, clear_item);
    observer->logs = OWN_ARRAY(observer, struct log);
    observer->feed = OWN(observer, feed_new(system, &config->loops, error), feed_free);
    bool is_read =
        observer->feed && loop_plan_read(system, &config->loops, &observer->plan, error) &&
        end_with_feed(observer->feed, &observer->plan, error) &&
        logs_read(system, &config->loops, observer->logs, observer->items, error) &&
        settings_resolve(config->loops.environments, read_environment, observer, error) &&
        setting_resolve(config->criteria.deadline, read_deadline, observer, error) &&
        attach(observer, system, error);
    return is_read ? g_steal_pointer(&observer) : NULL;
}
