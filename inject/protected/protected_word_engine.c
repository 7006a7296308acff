#include "inject/protected/protected_word_engine.h"

#include "base/compare.h"
#include "inject/protected/delayed_injection.h"
#include "inject/protected/lasting_faults.h"

// The faults of the chunk whose verdicts a site of a smaller chunk gives.
struct share {
    uint32_t first, count;
};

struct part {
    struct chunk *chunk;
    GArray *shares; // By site.
};

struct protected_word_engine {
    struct engine engine; // First, so that a pointer to it leads to the rest.
    const struct engine_plan *plan;
    const atomic_bool *is_cancelled;
    struct engine *inner, *lasting_engine;
    struct golden_cursor *cursor;
    struct part prompt, late, lasting;
    GArray *delayed; // Of struct delayed_fault.
};

static void add_to_part(const struct part *part, const struct site *site, struct share share) {
    g_array_append_vals(part->chunk->sites, site, 1);
    g_array_append_val(part->shares, share);
    part->chunk->faults += site->bits;
}

static void run_part(const struct part *part, struct engine *engine, struct chunk *whole) {
    struct chunk *chunk = part->chunk;
    chunk->verdicts = g_renew(struct verdict, chunk->verdicts, MAX(chunk->faults, 1));
    chunk->observation_log = whole->observation_log;
    if (chunk->faults)
        engine->run(engine, chunk);
    const struct verdict *next = chunk->verdicts;
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        struct share share = g_array_index(part->shares, struct share, i);
        unsigned bits = g_array_index(chunk->sites, struct site, i).bits;
        for (unsigned bit = 0; bit < share.count; bit++)
            whole->verdicts[share.first + bit] = next[bits == 1 ? 0 : bit];
        next += bits;
    }
    chunk->faults = chunk->sites->len = part->shares->len = 0;
}

static void sort_site(struct protected_word_engine *self, struct site site, uint32_t fault) {
    const struct experiment_setup *setup = self->plan->setup;
    struct share share = {fault, site.bits};
    if (!site_strikes_protected_word(setup->system, &site)) {
        add_to_part(&self->prompt, &site, share);
        return;
    }
    if (setup->model.effect == FORCE_FLIPS && setup->model.longest == 0)
        site.bits = 1;
    if (!injection_can_be_delayed(&setup->model, &site)) {
        add_to_part(is_lasting_protected_fault(setup, &site) ? &self->lasting : &self->prompt,
                    &site, share);
        return;
    }
    for (unsigned bit = 0; bit < site.bits; bit++) {
        struct delayed_fault delayed = {.site = site,
                                        .first_fault = fault + bit,
                                        .fault_count = site.bits == 1 ? share.count : 1};
        delayed.site.first_bit += (uint8_t)bit;
        delayed.site.bits = 1;
        g_array_append_val(self->delayed, delayed);
    }
}

static int compare_times(const void *a, const void *b) {
    return order_of(((const struct delayed_fault *)a)->site.time,
                    ((const struct delayed_fault *)b)->site.time);
}

// An engine takes its chunks in order of time, so these faults need one of their own.
static void run_delayed(struct protected_word_engine *self, struct chunk *chunk) {
    delay_injections(self->cursor, self->delayed);
    g_array_sort(self->delayed, compare_times);
    for (unsigned i = 0; i < self->delayed->len; i++) {
        struct delayed_fault *fault = &g_array_index(self->delayed, struct delayed_fault, i);
        fault->site.strikes = &fault->strike;
        fault->site.strike_count = 1;
        add_to_part(&self->late, &fault->site,
                    (struct share){fault->first_fault, fault->fault_count});
    }
    OWNED(engine) engine = engine_new(self->plan, self->is_cancelled);
    run_part(&self->late, engine, chunk);
    engine_counters_add(&self->inner->counters, &engine->counters);
    self->delayed->len = 0;
}

static void run(struct engine *engine, struct chunk *chunk) {
    struct protected_word_engine *self = (struct protected_word_engine *)engine;
    uint64_t total = engine->counters.faults + chunk->faults;
    uint32_t fault = 0;
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        const struct site *site = &g_array_index(chunk->sites, struct site, i);
        sort_site(self, *site, fault);
        fault += site->bits;
    }
    self->inner->counters = engine->counters; // The engine that wraps this one adds to them too.
    run_part(&self->prompt, self->inner, chunk);
    if (self->lasting.chunk->faults) {
        run_part(&self->lasting, self->lasting_engine, chunk);
        engine_counters_add(&self->inner->counters, &self->lasting_engine->counters);
    }
    if (self->delayed->len)
        run_delayed(self, chunk);
    engine->counters = self->inner->counters;
    engine->counters.faults = total;
}

struct engine *protected_word_engine_new(const struct engine_plan *plan,
                                         const atomic_bool *is_cancelled) {
    struct engine *inner = engine_new(plan, is_cancelled);
    if (!plan_uses(plan, SHORTCUT_PROTECTED_WORDS))
        return inner;
    struct protected_word_engine *self = OBJECT_NEW(protected_word_engine, .engine.run = run,
                                                    .plan = plan, .is_cancelled = is_cancelled);
    self->inner = OWN(self, inner, engine_free);
    self->cursor = OWN(self, golden_cursor_new(plan->setup, is_cancelled), golden_cursor_free);
    self->prompt = (struct part){OWN(self, chunk_new(), chunk_free), OWN_ARRAY(self, struct share)};
    self->late = (struct part){OWN(self, chunk_new(), chunk_free), OWN_ARRAY(self, struct share)};
    self->lasting =
        (struct part){OWN(self, chunk_new(), chunk_free), OWN_ARRAY(self, struct share)};
    self->lasting_engine = OWN(self, lasting_fault_engine_new(plan, self->cursor), engine_free);
    self->delayed = OWN_ARRAY(self, struct delayed_fault);
    return &self->engine;
}
