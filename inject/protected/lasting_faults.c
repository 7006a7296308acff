#include "inject/protected/lasting_faults.h"

#include "base/compare.h"
#include "inject/experiment/classify.h"
#include "sim/interp/executor.h"
#include "sim/machine/codewords.h"

enum { MOST_USES = 1 << 23 }; // It affects speed and memory, and never a result.

struct lasting_fault_engine {
    struct engine engine; // First, so that a pointer to it leads to the rest.
    const struct runner *runner;
    struct golden_cursor *cursor;
    struct machine *machine;
    struct changes changes;
    GHashTable *uses;     // By slot: an array of the times of the golden run's steps that use it.
    uint64_t known_until; // The lists are complete before this time.
};

bool is_lasting_protected_fault(const struct experiment_setup *setup, const struct site *site) {
    for (unsigned i = 0; i < site_part_count(site); i++)
        if (map_ecc_code(&setup->system->map, slot_of_data(site_part(site, i).slot)) == ECC_NONE)
            return false;
    return site->strike_count > 1 || setup->model.bursts > 1;
}

static GArray *uses_of(const struct lasting_fault_engine *self, uint32_t slot) {
    return g_hash_table_lookup(self->uses, GUINT_TO_POINTER(slot));
}

static void watch_words(struct lasting_fault_engine *self, const struct chunk *chunk,
                        uint32_t bits) {
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        const struct site *site = &g_array_index(chunk->sites, struct site, i);
        for (unsigned part = 0; part < site_part_count(site); part++)
            self->cursor->bits[slot_of_data(site_part(site, part).slot)] = bits;
    }
}

static void add_use(struct lasting_fault_engine *self, uint32_t slot, uint64_t time) {
    GArray *times = uses_of(self, slot);
    if (!times)
        g_hash_table_insert(self->uses, GUINT_TO_POINTER(slot),
                            times = g_array_new(false, false, sizeof time));
    g_array_append_val(times, time);
}

static void list_uses(struct lasting_fault_engine *self, const struct chunk *chunk) {
    struct golden_cursor *cursor = self->cursor;
    const struct tracer *step = cursor->tracer;
    g_hash_table_remove_all(self->uses);
    watch_words(self, chunk, UINT32_MAX);
    golden_cursor_seek(cursor, g_array_index(chunk->sites, struct site, 0).time);
    for (unsigned count = 0; count < MOST_USES && golden_cursor_next(cursor, NEVER);) {
        for (const struct use *use = step->uses; use < step->uses + step->use_count; use++) {
            if (cursor->bits[use->slot]) {
                add_use(self, use->slot, step->time);
                count++;
            }
        }
    }
    self->known_until = cursor->machine->state->time;
    watch_words(self, chunk, 0);
}

static uint64_t next_use(const struct lasting_fault_engine *self) {
    const struct machine *machine = self->machine;
    uint64_t first = self->known_until;
    for (unsigned i = 0; i < machine->system->codeword_count; i++) {
        const GArray *uses = uses_of(self, machine_codewords(machine)[i].slot);
        if (!uses)
            continue;
        const uint64_t *times = (const uint64_t *)uses->data;
        size_t next = PARTITION_POINT(k, 0, uses->len, times[k] < machine->state->time);
        first = next < uses->len ? MIN(first, times[next]) : first;
    }
    return first;
}

static struct verdict run_fault(struct lasting_fault_engine *self) {
    struct machine *machine = self->machine;
    const struct experiment_setup *setup = self->runner->setup;
    machine->has_decoded_wrong = false;
    while (machine_has_codewords(machine) && !machine->has_decoded_wrong &&
           machine_may_go_on(machine, limit_at_time(self->known_until))) {
        machine->codewords_unmet_until = next_use(self);
        if (machine->codewords_unmet_until == machine->state->time)
            machine_step(machine);
        else
            machine_run(machine, limit_at_time(machine->codewords_unmet_until));
    }
    machine->codewords_unmet_until = 0;
    machine_run_while_codewords(machine, setup->timeout);
    runner_run(self->runner, machine, (struct loop_bounds){setup->timeout, setup->timeout});
    return run_and_classify(setup, machine);
}

static void run(struct engine *engine, struct chunk *chunk) {
    struct lasting_fault_engine *self = (struct lasting_fault_engine *)engine;
    struct machine *machine = self->machine;
    struct verdict *verdict = chunk->verdicts;
    machine->hook_context = chunk->observation_log;
    engine->counters = (struct engine_counters){.scalar_runs = chunk->faults};
    list_uses(self, chunk);
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        const struct site *site = &g_array_index(chunk->sites, struct site, i);
        runner_follow_golden(self->runner, machine, site->time);
        machine_save(machine, CHECKPOINT_INNER);
        for (unsigned bit = 0; bit < site->bits && !*self->cursor->is_cancelled; bit++) {
            model_changes(&self->runner->setup->model, machine, site, bit, &self->changes);
            machine_apply(machine, self->changes.list, self->changes.count);
            *verdict++ = run_fault(self);
            machine_restore(machine, CHECKPOINT_INNER);
        }
    }
}

struct engine *lasting_fault_engine_new(const struct engine_plan *plan,
                                        struct golden_cursor *cursor) {
    struct lasting_fault_engine *self = OBJECT_NEW(lasting_fault_engine, .engine.run = run,
                                                   .runner = &plan->runner, .cursor = cursor);
    self->machine = OWN(self, runner_new_machine(&plan->runner), machine_free);
    self->uses = OWN(self, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                     g_hash_table_unref);
    OWN_FIELD(self, self->changes.list, g_free);
    return &self->engine;
}
