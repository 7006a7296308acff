#include "inject/waits/idle_fault_collapsing.h"

#include "base/compare.h"
#include "inject/protected/protected_word_engine.h"
#include "inject/waits/shifted_runs.h"
#include "sim/machine/device_words.h"
#include "sim/step/triggers.h"

// These affect speed and never a result.
enum {
    LONGEST_SEARCH = 512, // In instructions. It finds loops of up to half that.
    INSTRUCTIONS_BETWEEN_SEARCHES = 64,
    FAULTS_BETWEEN_SEARCHES = 128,
    FEWEST_OCCURRENCES = 8,
    CHEAP_SHARE = 8, // Faults are cheap if the inner engine gets less than one in so many.
};

struct idle_loop_engine {
    struct engine engine; // First, so that a pointer to it leads to the rest.
    struct engine *inner;
    struct shifted_runs runs;
    GArray *sources;     // By fault.
    GArray *occurrences; // The sites of one wait.
    struct chunk *rest;  // The faults for the inner engine.
};

// Leaves the golden run at that time in the outer checkpoint. The wait may start a little later.
static bool find_wait(struct shifted_runs *runs, uint64_t time) {
    struct machine *machine = runs->machine;
    struct wait *wait = &runs->wait;
    runner_rewind_golden(runs->runner, machine, time);
    wait->end = triggers_next(machine, runs->runner->setup->timeout);
    machine->steady_until = MIN(wait->end.cycles, machine->state->next_event);
    bool is_found = idle_loop_find(
        machine, limit_earlier(wait->end, limit_at_time(time + LONGEST_SEARCH)), &wait->loop);
    wait->start = machine->state->time - wait->loop.period.time;
    wait->end.cycles = machine->steady_until;
    machine->steady_until = 0;
    return is_found;
}

// Orders sites by all that makes them the same in different iterations.
static int compare_occurrences(const void *left, const void *right, void *context) {
    const struct site *a = ((const struct occurrence *)left)->site;
    const struct site *b = ((const struct occurrence *)right)->site;
    const struct wait *wait = context;
    if (a->slot != b->slot)
        return order_of(a->slot, b->slot);
    struct strike x = site_part(a, 0), y = site_part(b, 0);
    if (x.bits != y.bits)
        return order_of(x.bits, y.bits);
    if (x.duration != y.duration)
        return order_of(x.duration, y.duration);
    return order_of(a->time % wait->loop.period.time, b->time % wait->loop.period.time);
}

static void derive_in_wait(struct shifted_runs *runs, GArray *occurrences) {
    g_array_sort_with_data(occurrences, compare_occurrences, &runs->wait); // It is stable.
    const struct occurrence *list = (const struct occurrence *)occurrences->data;
    for (unsigned first = 0, end = 0; first < occurrences->len; first = end) {
        while (end < occurrences->len &&
               compare_occurrences(&list[first], &list[end], &runs->wait) == 0)
            end++;
        if (end - first >= FEWEST_OCCURRENCES)
            for (unsigned bit = 0; bit < list[first].site->bits && !*runs->is_cancelled; bit++)
                shifted_runs_derive(runs, &list[first], end - first, bit);
    }
}

static bool is_before(const struct site *site, struct limit limit) {
    return site->time < limit.time && site->cycle < limit.cycles;
}

// Returns the sites after those for which one search is enough.
static struct occurrence after_search(struct occurrence next, const struct site *end) {
    uint64_t time = next.site->time + INSTRUCTIONS_BETWEEN_SEARCHES;
    uint32_t fault = next.fault + FAULTS_BETWEEN_SEARCHES;
    while (next.site < end && (next.fault < fault || next.site->time < time))
        next.fault += next.site++->bits;
    return next;
}

static void begin_deriving(struct idle_loop_engine *self, const struct chunk *chunk) {
    g_array_set_size(self->sources, (unsigned)chunk->faults);
    self->runs.sources = memset(self->sources->data, (uint8_t)SOURCE_ENGINE,
                                chunk->faults * sizeof *self->runs.sources);
    self->runs.verdicts = chunk->verdicts;
}

// Timers and scrubbers work by the clock.
static bool is_alike_in_each_iteration(const struct shifted_runs *runs, const struct site *site) {
    return site->strike_count <= 1 && !slot_is_device_word(site->slot) &&
           !site_strikes_protected_word(runs->runner->setup->system, site);
}

// Returns whether the chunk has a wait.
static bool derive(struct idle_loop_engine *self, const struct chunk *chunk) {
    struct shifted_runs *runs = &self->runs;
    struct occurrence next = {(const struct site *)chunk->sites->data, 0};
    const struct site *end = next.site + chunk->sites->len;
    uint64_t waits = 0;
    while (next.site < end && !*runs->is_cancelled) {
        struct occurrence after = after_search(next, end);
        // With fewer faults than instructions, few have their like in another iteration.
        if (after.fault - next.fault < after.site[-1].time - next.site->time ||
            !find_wait(runs, next.site->time)) {
            next = after;
            continue;
        }
        if (waits++ == 0)
            begin_deriving(self, chunk);
        g_array_set_size(self->occurrences, 0);
        for (; next.site < end && is_before(next.site, runs->wait.end);
             next.fault += next.site++->bits)
            if (next.site->time >= runs->wait.start && is_alike_in_each_iteration(runs, next.site))
                g_array_append_val(self->occurrences, next);
        derive_in_wait(runs, self->occurrences);
    }
    self->inner->counters.waits += waits;
    return waits > 0;
}

// Each run of adjacent bits that is left to the engine becomes a site.
static void list_rest(struct chunk *rest, const struct chunk *chunk, const uint32_t *sources) {
    g_array_set_size(rest->sites, 0);
    rest->faults = 0;
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        const struct site *site = &g_array_index(chunk->sites, struct site, i);
        for (unsigned bit = 0; bit < site->bits; bit++) {
            if (sources[bit] != SOURCE_ENGINE)
                continue;
            if (bit == 0 || sources[bit - 1] != SOURCE_ENGINE) {
                struct site part = *site;
                part.id += bit;
                part.first_bit += (uint8_t)bit;
                part.bits = 0;
                g_array_append_val(rest->sites, part);
            }
            g_array_index(rest->sites, struct site, rest->sites->len - 1).bits++;
            rest->faults++;
        }
        sources += site->bits;
    }
}

static void run_rest(struct idle_loop_engine *self, struct chunk *chunk) {
    struct chunk *rest = self->rest;
    const uint32_t *sources = self->runs.sources;
    list_rest(rest, chunk, sources);
    rest->verdicts = g_renew(struct verdict, rest->verdicts, MAX(rest->faults, 1));
    rest->observation_log = chunk->observation_log;
    if (rest->faults)
        self->inner->run(self->inner, rest);
    const struct verdict *next = rest->verdicts;
    for (size_t fault = 0; fault < chunk->faults; fault++)
        if (sources[fault] != SOURCE_DERIVED)
            chunk->verdicts[fault] =
                sources[fault] == SOURCE_ENGINE ? *next++ : chunk->verdicts[sources[fault]];
    self->inner->counters.faults += chunk->faults - rest->faults;
    self->inner->counters.derived_faults += chunk->faults - rest->faults;
    if (rest->faults < chunk->faults / CHEAP_SHARE)
        self->engine.cheap_until = self->runs.wait.end.cycles;
}

static void run(struct engine *engine, struct chunk *chunk) {
    struct idle_loop_engine *self = (struct idle_loop_engine *)engine;
    engine->cheap_until = 0;
    self->runs.machine->hook_context = chunk->observation_log;
    if (chunk->faults && derive(self, chunk))
        run_rest(self, chunk);
    else
        self->inner->run(self->inner, chunk);
    engine->counters = self->inner->counters;
}

struct engine *idle_loop_engine_new(const struct engine_plan *plan,
                                    const atomic_bool *is_cancelled) {
    struct engine *inner = protected_word_engine_new(plan, is_cancelled);
    if (!plan_uses(plan, SHORTCUT_WAITS))
        return inner;
    struct idle_loop_engine *self =
        OBJECT_NEW(idle_loop_engine, .engine.run = run, .runs = {&plan->runner, is_cancelled});
    self->inner = OWN(self, inner, engine_free);
    self->runs.machine = OWN(self, runner_new_machine(&plan->runner), machine_free);
    self->runs.in_phase = OWN_ARRAY(self, struct occurrence);
    self->sources = OWN_ARRAY(self, uint32_t);
    self->occurrences = OWN_ARRAY(self, struct occurrence);
    self->rest = OWN(self, chunk_new(), chunk_free);
    OWN_FIELD(self, self->runs.changes.list, g_free);
    return &self->engine;
}
