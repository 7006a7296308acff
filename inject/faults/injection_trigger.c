#include "inject/faults/injection_trigger.h"

#include "base/number.h"
#include "sim/machine/cache_contents.h"
#include "sim/trace/run_to_moment.h"

static const char *const names[INJECT_ON_KIND_COUNT] = {
    "read", "write", "time", "at", "visit", "call", "branch", "task-switch", "access",
};

static bool parse_times(struct injection_trigger *trigger, const char *text, GError **error) {
    const struct system *system = trigger->setup->system;
    const struct state *end = trigger->setup->end;
    trigger->kind = INJECT_ON_TIME;
    if (!period_parse(system->program, system->board, text, &trigger->period, error))
        return false;
    struct limit last = trigger->period.end.when.limit;
    return ((last.time == NEVER || last.time <= end->time) &&
            (last.cycles == NEVER || last.cycles <= end->cycles)) ||
           refuse(error,
                  "the golden run ends before that, after %s instructions and %.6g ms; give an "
                  "earlier end",
                  GROUPED(end->time), 1e3 * (double)end->cycles / (double)system->board->clock_hz);
}

static bool parse_moment(struct injection_trigger *trigger, const char *text, bool means_each_visit,
                         GError **error) {
    const struct system *system = trigger->setup->system;
    struct when *when = &trigger->period.start.when;
    if (!when_parse(system->program, system->board, text, when, error))
        return false;
    trigger->kind =
        means_each_visit && when->visit && !strchr(text, '#') ? INJECT_ON_VISIT : INJECT_ON_MOMENT;
    return true;
}

static bool parse_variable(struct injection_trigger *trigger, const char *text, GError **error) {
    const struct system *system = trigger->setup->system;
    struct location location;
    if (!location_parse(system->program, text, &location, error) ||
        (!location.info && !system_check_span(system, location.span, error)))
        return false;
    if (location.info)
        probes_add_register(trigger->probes, location.info);
    else
        probes_add_span(trigger->probes, &system->map, location.span);
    return true;
}

static bool parse_with_argument(struct injection_trigger *trigger, const char *argument,
                                GError **error) {
    switch (trigger->kind) {
    case INJECT_ON_TIME:
        return parse_times(trigger, argument, error);
    case INJECT_ON_MOMENT:
    case INJECT_ON_VISIT:
    case INJECT_ON_CALL:
        return parse_moment(trigger, argument, trigger->kind != INJECT_ON_MOMENT, error);
    case INJECT_ON_ACCESS:
    case INJECT_ON_TASK_SWITCH:
        return parse_variable(trigger, argument, error);
    default:
        return refuse(error,
                      "%s takes nothing after it; choose a part of the run with `in` or `during`",
                      injection_trigger_name(trigger));
    }
}

static bool parse_alone(struct injection_trigger *trigger, GError **error) {
    const char *task = setting_text(trigger->setup->config->faults.task_id);
    if (trigger->kind == INJECT_ON_TASK_SWITCH)
        return task ? parse_variable(trigger, task, error)
                    : refuse(error, "name the variable that tells tasks apart, with `task-id`");
    if (trigger->kind == INJECT_ON_MOMENT || trigger->kind == INJECT_ON_VISIT ||
        trigger->kind == INJECT_ON_ACCESS)
        return refuse(error, "say which, as in %s:%s", injection_trigger_name(trigger),
                      trigger->kind == INJECT_ON_ACCESS ? "counter" : "loop#5");
    return true;
}

static bool parse_trigger(struct injection_trigger *trigger, const char *text, GError **error) {
    size_t length = strcspn(text, ":");
    for (trigger->kind = 0; trigger->kind < INJECT_ON_KIND_COUNT; trigger->kind++)
        if (length == strlen(injection_trigger_name(trigger)) &&
            g_ascii_strncasecmp(text, injection_trigger_name(trigger), length) == 0)
            return text[length] ? parse_with_argument(trigger, text + length + 1, error)
                                : parse_alone(trigger, error);
    g_auto(GStrv) ends = when_split_range(text);
    if (ends)
        return parse_times(trigger, text, error);
    return parse_moment(trigger, text, false, NULL) ||
           refuse(error, "choose read, write, time, U(A,B), at:WHEN, visit:CODE, call, branch, "
                         "task-switch or access:VARIABLE");
}

static bool read_trigger(void *context, struct setting *setting, GError **error) {
    struct injection_trigger *trigger = context;
    return parse_trigger(trigger, setting->text, error) &&
           (trigger->kind != INJECT_ON_WRITE || trigger->setup->model.effect != FORCE_SKIPS ||
            refuse(error, "`model` skip needs a trigger that picks instructions, such as time"));
}

// Reads stand for all moments only where pruning is exact, so other models are sampled in time.
static enum injection_trigger_kind usual_kind(const struct experiment_setup *setup) {
    bool is_sampled = fault_config_is_sampled(&setup->config->faults);
    return is_sampled && !model_allows_pruning(&setup->model) ? INJECT_ON_TIME : INJECT_ON_READ;
}

static bool check_whole_registers(void *context, struct setting *setting G_GNUC_UNUSED,
                                  GError **error) {
    const struct injection_trigger *trigger = context;
    return trigger->kind == INJECT_ON_READ ||
           refuse(error, "it widens reads, and the trigger is %s; give `trigger` read",
                  injection_trigger_name(trigger));
}

struct injection_trigger *injection_trigger_new(const struct experiment_setup *setup,
                                                GError **error) {
    OWNED(injection_trigger)
    trigger =
        OBJECT_NEW(injection_trigger, setup, usual_kind(setup), period_of_all_time(), false, NULL);
    trigger->probes = OWN_ARRAY(trigger, struct probe);
    if (!setting_resolve(setup->config->faults.trigger, read_trigger, trigger, error) ||
        !setting_resolve(setup->config->faults.whole_registers, check_whole_registers, trigger,
                         error))
        return NULL;
    // Every instruction reads the PC.
    if (setup->model.effect == FORCE_SKIPS && trigger->kind == INJECT_ON_READ)
        trigger->kind = INJECT_ON_TIME;
    return g_steal_pointer(&trigger);
}

const char *injection_trigger_name(const struct injection_trigger *trigger) {
    return names[trigger->kind];
}

const char *trigger_why_never(const struct injection_trigger *trigger) {
    switch (trigger->kind) {
    case INJECT_ON_TIME:
        return "has no instruction in that period";
    case INJECT_ON_VISIT:
        return "never reaches that code";
    case INJECT_ON_CALL:
        return "makes no call";
    case INJECT_ON_BRANCH:
        return "runs no branch";
    case INJECT_ON_TASK_SWITCH:
        return "never changes the variable that tells tasks apart";
    case INJECT_ON_ACCESS:
        return "neither reads nor writes that location";
    default:
        return trigger->period.start.when.visit > 1 ? "does not reach that code so often"
               : trigger->period.start.when.visit   ? "never reaches that code"
                                                    : "ends before that moment";
    }
}

bool injection_trigger_admits(struct injection_trigger *trigger, const struct state *state) {
    if (trigger->kind == INJECT_ON_VISIT)
        return state->pc == trigger->period.start.when.address;
    bool had_come = trigger->has_come;
    trigger->has_come = period_holds(&trigger->period, state);
    return trigger->has_come && !(trigger->kind == INJECT_ON_MOMENT && had_come);
}

// The watch for each visit is never told of one, and so keeps its stop.
struct limit injection_trigger_steady_limit(struct injection_trigger *trigger,
                                            struct machine *machine, struct limit limit) {
    if (trigger->kind == INJECT_ON_MOMENT && !trigger->has_come &&
        period_is_open(&trigger->period, machine->state))
        return (struct limit){0};
    return limit_before_period_changes(machine, &trigger->period, limit);
}

bool injection_trigger_is_open(const struct injection_trigger *trigger, const struct state *state) {
    return trigger->kind != INJECT_ON_MOMENT && period_is_open(&trigger->period, state);
}

bool injection_trigger_needs_uses(const struct injection_trigger *trigger) {
    return trigger->kind <= INJECT_ON_WRITE || trigger->kind >= INJECT_ON_CALL;
}

static bool is_branch(const struct tracer *tracer) {
    return tracer->has_fetched &&
           tracer->machine->system->core->arch->category(tracer->op.word) == CATEGORY_BRANCH;
}

static bool use_matches(const struct injection_trigger *trigger, const struct machine *machine,
                        const struct use *use) {
    if (trigger->kind == INJECT_ON_CALL)
        return use->slot == machine->system->core->arch->return_address && use->written;
    uint32_t bits = trigger->kind == INJECT_ON_ACCESS
                        ? use->read | use->written
                        : use->before ^ machine_peek(machine, use->slot);
    for (unsigned i = 0; i < trigger->probes->len; i++) {
        const struct probe *probe = &g_array_index(trigger->probes, struct probe, i);
        if (probe->slot == use->slot && (probe->bits & bits))
            return true;
    }
    return false;
}

bool injection_trigger_matches(const struct injection_trigger *trigger,
                               const struct tracer *tracer) {
    if (trigger->kind < INJECT_ON_CALL)
        return true;
    if (trigger->kind <= INJECT_ON_BRANCH && !is_branch(tracer))
        return false;
    for (unsigned i = 0; i < tracer->use_count; i++)
        if (use_matches(trigger, tracer->machine, &tracer->uses[i]))
            return true;
    return trigger->kind == INJECT_ON_BRANCH;
}
