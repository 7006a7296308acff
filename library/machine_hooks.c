// Runs the public machine, and calls its hooks. Hooks are called only between instructions, where
// they may change anything. Code that no hook can see runs in the interpreter and the JIT.
#include "base/number.h"
#include "library/machine.h"
#include "sim/interp/executor.h"
#include "sim/trace/run_to_moment.h"

enum { ACCESSES = FLIPSIM_LOAD | FLIPSIM_STORE };
enum { ALL_KINDS = FLIPSIM_INSTRUCTION | ACCESSES | FLIPSIM_POLL };

// Between polls, so many instructions run at full speed, or so many reference steps are taken.
enum { POLL_INSTRUCTIONS = 1 << 21, POLL_STEPS = 1 << 13 };

struct machine_hook {
    uint64_t number;
    unsigned kinds;
    bool is_everywhere;
    struct span span;
    flipsim_hook *call;
    void *context;
};

static void ignore_slot(struct watcher *watcher G_GNUC_UNUSED, enum access_kind kind G_GNUC_UNUSED,
                        uint32_t slot G_GNUC_UNUSED, uint32_t bits G_GNUC_UNUSED) {
}

static void note_transfer(struct watcher *watcher, enum access_kind kind, uint32_t address,
                          unsigned bytes, uint32_t value) {
    const struct flipsim_machine *machine = (struct flipsim_machine *)watcher;
    struct flipsim_event event = {kind == ACCESS_WRITE ? FLIPSIM_STORE : FLIPSIM_LOAD,
                                  machine->machine->state->pc, address, bytes,
                                  value & UINT32_MAX >> (32 - 8 * bytes)};
    if (machine->hooked_kinds & event.kind)
        g_array_append_val(machine->accesses, event);
}

void machine_init_hooks(struct flipsim_machine *machine) {
    machine->watcher = (struct watcher){.access = ignore_slot, .transfer = note_transfer};
    machine->hooks = OWN_ARRAY(machine, struct machine_hook);
    machine->accesses = OWN_ARRAY(machine, struct flipsim_event);
}

static struct machine_hook *hook_at(const struct flipsim_machine *machine, unsigned index) {
    return &g_array_index(machine->hooks, struct machine_hook, index);
}

static bool has_stop(const struct machine_hook *hook) {
    return (hook->kinds & FLIPSIM_INSTRUCTION) && !hook->is_everywhere;
}

static void sum_up_hooks(struct flipsim_machine *machine) {
    machine->hooked_kinds = 0;
    machine->hooks_all_code = false;
    for (unsigned i = 0; i < machine->hooks->len; i++) {
        const struct machine_hook *hook = hook_at(machine, i);
        machine->hooked_kinds |= hook->kinds;
        machine->hooks_all_code |= (hook->kinds & FLIPSIM_INSTRUCTION) && hook->is_everywhere;
    }
}

// A source line stands for its first instruction.
static bool parse_place(const struct system *system, const char *where, struct machine_hook *hook,
                        GError **error) {
    struct location location;
    if (location_parse_memory(system->program, where, &location, NULL))
        hook->span = (struct span){location.span.address, MAX(location.span.size, 1)};
    else if (code_address_parse(system->program, where, &hook->span.address, NULL))
        hook->span.size = 1;
    else
        return location_parse_memory(system->program, where, &location, error);
    return !has_stop(hook) || system_check_span(system, hook->span, error);
}

uint64_t flipsim_machine_hook(struct flipsim_machine *machine, unsigned kinds, const char *where,
                              flipsim_hook *hook, void *context, struct flipsim_error **error) {
    g_autoptr(GError) cause = NULL;
    struct machine_hook made = {machine->last_hook + 1, kinds, !where, {0}, hook, context};
    if (!machine_check_caller(machine, true, error))
        return 0;
    if (!hook || !kinds || (kinds & ~(unsigned)ALL_KINDS))
        return error_publish_refusal(error, "give a function, and the kinds of event to hook");
    if (where && !parse_place(machine->machine->system, where, &made, &cause))
        return error_publish(cause, error);
    if (has_stop(&made))
        executor_add_stop(executor_of(machine->machine), made.span);
    g_array_append_val(machine->hooks, made);
    sum_up_hooks(machine);
    return ++machine->last_hook;
}

void flipsim_machine_unhook(struct flipsim_machine *machine, uint64_t number) {
    for (unsigned i = 0; i < machine->hooks->len; i++) {
        const struct machine_hook *hook = hook_at(machine, i);
        if (hook->number != number)
            continue;
        if (has_stop(hook))
            executor_remove_stop(executor_of(machine->machine), hook->span);
        g_array_remove_index(machine->hooks, i);
        sum_up_hooks(machine);
        return;
    }
}

static bool wants(const struct machine_hook *hook, const struct flipsim_event *event) {
    return (hook->kinds & event->kind) && (hook->is_everywhere || event->kind == FLIPSIM_POLL ||
                                           event->address - hook->span.address < hook->span.size ||
                                           hook->span.address - event->address < event->size);
}

// Calls the first hook after the number `*last` that wants the event, and returns false if there
// is none. Going by numbers lets a hook add and remove hooks.
static bool call_next(struct flipsim_machine *machine, const struct flipsim_event *event,
                      uint64_t *last, bool *goes_on) {
    for (unsigned i = 0; i < machine->hooks->len && !machine->is_closed; i++) {
        const struct machine_hook *hook = hook_at(machine, i);
        if (hook->number <= *last || !wants(hook, event))
            continue;
        *last = hook->number;
        machine->activity = MACHINE_IN_HOOK;
        *goes_on &= hook->call(hook->context, event);
        machine->activity = MACHINE_EXECUTING;
        return true;
    }
    return false;
}

// Every hook sees the event, even if one stops the run.
static bool announce(struct flipsim_machine *machine, struct flipsim_event event) {
    bool goes_on = true;
    for (uint64_t last = 0; call_next(machine, &event, &last, &goes_on);) {
    }
    return goes_on && !machine->is_closed;
}

// A hook that moves the PC resets `next`, and the other hooks then miss this instruction.
static bool announce_instruction(struct flipsim_machine *machine) {
    uint32_t pc = machine->machine->state->pc;
    struct flipsim_event event = {FLIPSIM_INSTRUCTION, pc, pc, 0, 0};
    bool goes_on = true;
    while (goes_on && machine->next.is_prepared &&
           call_next(machine, &event, &machine->next.last_hook, &goes_on)) {
    }
    return goes_on && !machine->is_closed;
}

static bool execute(struct flipsim_machine *machine) {
    struct machine *simulated = machine->machine;
    machine->next = (struct step_progress){0};
    simulated->watcher = machine->hooked_kinds & ACCESSES ? &machine->watcher : NULL;
    reference_step_prepared(&executor_of(simulated)->code);
    simulated->watcher = NULL;
    if (machine->accesses->len == 0)
        return true;
    bool goes_on = true;
    for (unsigned i = 0; i < machine->accesses->len; i++)
        goes_on &= announce(machine, g_array_index(machine->accesses, struct flipsim_event, i));
    g_array_set_size(machine->accesses, 0);
    return goes_on;
}

// Returns false if the run may not go on.
static bool prepare(struct flipsim_machine *machine) {
    if (machine->next.is_prepared)
        return true;
    machine_prepare(machine->machine);
    machine->next.is_prepared = true;
    const struct observer *observer = machine->run->criteria->observer;
    return machine->machine->state->end == RUNNING && !machine->is_closed &&
           (observer->environments->len == 0 || observer_check_environments(observer, NULL));
}

// Takes a reference step, and then runs at full speed for as long as no hook could tell.
static bool advance(struct flipsim_machine *machine, struct when_watch *goal, struct limit limit) {
    if (!prepare(machine) ||
        ((machine->hooked_kinds & FLIPSIM_INSTRUCTION) && !announce_instruction(machine)))
        return false;
    if (!machine->next.is_prepared)
        return true;
    if (!execute(machine))
        return false;
    if (!machine->hooks_all_code && !(machine->hooked_kinds & ACCESSES))
        machine_run_to_stop(machine->machine, limit_before_moment(machine->machine, goal, limit));
    return true;
}

// A visit counts only after the present instruction, so that the same goal leads to the next one.
static bool follow(struct flipsim_machine *machine, struct when_watch *goal, GError **error) {
    const struct golden *golden = machine->run->golden;
    const struct state *state = machine->machine->state;
    bool has_arrived = when_is_past(goal, state);
    while (!has_arrived && state->end == RUNNING) {
        if (limit_reached(golden->limit, state))
            return (!prepare(machine) && state->end != RUNNING) ||
                   give_up(error, "the run has not ended after %s instructions; raise `limit`",
                           GROUPED(state->time));
        struct limit slice =
            limit_earlier(golden->limit, limit_at_time(state->time + POLL_INSTRUCTIONS));
        for (unsigned steps = 0;
             steps < POLL_STEPS && !has_arrived && machine_may_go_on(machine->machine, slice);
             steps++) {
            if (!advance(machine, goal, slice))
                return true;
            has_arrived = when_has_come(goal, state);
        }
        if (!golden_check_streams(golden, error))
            return false;
        if (!has_arrived &&
            !announce(machine, (struct flipsim_event){FLIPSIM_POLL, .pc = state->pc}))
            return true;
    }
    return true;
}

static bool run_until(struct flipsim_machine *machine, struct when when,
                      struct flipsim_error **error) {
    g_autoptr(GError) cause = NULL;
    const struct observer *observer = machine->run->criteria->observer;
    struct when_watch goal = {.when = when};
    machine->activity = MACHINE_EXECUTING;
    bool is_done = observer_check_environments(observer, &cause) &&
                   follow(machine, &goal, &cause) && observer_check_environments(observer, &cause);
    if (goal.has_stop)
        executor_remove_stop(executor_of(machine->machine), (struct span){when.address, 1});
    machine->activity = MACHINE_IDLE;
    if (machine->is_closed)
        flipsim_machine_close(machine);
    return is_done || error_publish(cause, error);
}

bool flipsim_machine_run(struct flipsim_machine *machine, const char *until,
                         struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    const struct system *system = machine->machine->system;
    struct when when = {.limit = {NEVER, NEVER}};
    if (!machine_check_caller(machine, false, error))
        return false;
    if (until && (!when_parse(system->program, system->board, until, &when, &cause) ||
                  (when.visit && !system_check_code(system, when.address, &cause))))
        return error_publish(cause, error);
    return run_until(machine, when, error);
}

bool flipsim_machine_step(struct flipsim_machine *machine, uint64_t instructions,
                          struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    uint64_t now = machine->machine->state->time;
    struct when when = {.limit = limit_at_time(now + MIN(instructions, NEVER - now))};
    return machine_check_caller(machine, false, error) && run_until(machine, when, error);
}
