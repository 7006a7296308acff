// The fast engine. It makes a pass along the golden run, and at each time injects the faults that
// are due and runs the state deltas that wait there for one epoch.
#include "inject/engine/engine.h"
#include "inject/engine/scheduler.h"
#include "inject/engine/shortcuts/crash_sharing.h"
#include "inject/engine/shortcuts/held_bit_sim.h"
#include "inject/experiment/classify.h"

// Past this, a pass injects no more faults and finishes those that it has.
enum { BYTES_TO_STOP_INJECTING = DELTA_QUEUE_BUDGET / 3, FEWEST_IN_PASS = 4096 };

struct fast_engine {
    struct engine engine; // First, so that a pointer to it leads to the rest.
    const struct engine_plan *plan;
    struct workspace work;
    struct scheduler *scheduler;

    struct held_bit_sim *held_bit_sim;
    bool is_concurrent; // The faults of this chunk are offered to the concurrent simulation.

    // State deltas grow long after they are injected, so the last pass tells how many will fit.
    size_t peak_bytes;
    uint64_t most_in_pass;

    struct delta_set injected, protected; // The second has the machines with codewords.
    struct changes changes;
};

// Consecutive sites of a chunk, and the indices of their faults.
struct site_range {
    const struct site *site, *end;
    uint32_t fault, end_fault;
};

static uint64_t first_time(const struct site_range *range) {
    return range->site < range->end ? range->site->time : NEVER;
}

static bool is_settled(const struct fast_engine *fast, const struct site *site, uint32_t fault) {
    for (unsigned bit = 0; bit < site->bits; bit++)
        if (!fast->work.classes.members[fault + bit].is_settled)
            return false;
    return true;
}

// `fault` is the index of the site's first.
static void inject_site(struct fast_engine *fast, const struct site *site, uint32_t fault) {
    struct changes *changes = &fast->changes;
    bool shares_crashes =
        plan_uses(fast->plan, SHORTCUT_CRASH_SHARING) && crash_sharing_suits(&fast->work, site);
    struct crash_sharing sharing = {0};
    struct delta_set *set = site_strikes_protected_word(fast->plan->setup->system, site)
                                ? &fast->protected
                                : &fast->injected;
    for (unsigned bit = 0; bit < site->bits; bit++, fault++) {
        if (fast->work.classes.members[fault].is_settled)
            continue;
        model_changes(&fast->plan->setup->model, fast->work.golden, site, bit, changes);
        const struct verdict *verdict =
            shares_crashes ? crash_sharing_find(&fast->work, &sharing, changes) : NULL;
        if (verdict || changes->count == 0)
            fast->work.classes.verdicts[fault] =
                verdict ? *verdict : fast->work.classes.golden_verdict;
        else if (!fast->is_concurrent || !held_bit_sim_admit(fast->held_bit_sim, fault, changes))
            delta_set_add(set, fault, 0, changes->list, changes->count);
    }
}

static void run_queued(struct fast_engine *fast) {
    struct delta_set *set = delta_queue_take_first(fast->work.queue);
    scheduler_run_queued(fast->scheduler, set);
    delta_queue_recycle(fast->work.queue, set);
}

// Runs the unsettled faults of the sites, and returns the sites that it has completed. A first pass
// may stop early to bound memory. A repeat may not, and gives every fault its own counters.
static struct site_range run_pass(struct fast_engine *fast, struct site_range all, bool is_repeat) {
    const struct runner *runner = &fast->plan->runner;
    struct site_range rest = all;
    runner_rewind_golden(runner, fast->work.golden, all.site->time);
    scheduler_begin_pass(fast->scheduler, all.site->time);
    fast->work.classes.offsets =
        (struct offset_rules){!is_repeat && plan_uses(fast->plan, SHORTCUT_TIME_OFFSETS),
                              !is_repeat && plan_uses(fast->plan, SHORTCUT_REJOINING)};
    if (fast->is_concurrent)
        held_bit_sim_begin(fast->held_bit_sim, all.site->time);
    while (true) {
        while (rest.site < rest.end && is_settled(fast, rest.site, rest.fault))
            rest.fault += rest.site++->bits;
        size_t bytes = delta_queue_bytes(fast->work.queue);
        fast->peak_bytes = MAX(fast->peak_bytes, bytes);
        if (!is_repeat &&
            (bytes > BYTES_TO_STOP_INJECTING || rest.fault - all.fault >= fast->most_in_pass))
            rest.end = rest.site;
        if (fast->is_concurrent)
            held_bit_sim_advance(fast->held_bit_sim, first_time(&rest));
        uint64_t time = MIN(first_time(&rest), delta_queue_first_time(fast->work.queue));
        if (time == NEVER)
            return (struct site_range){all.site, rest.site, all.fault, rest.fault};
        workspace_seek(&fast->work, fast->work.golden, time);
        machine_save(fast->work.golden, CHECKPOINT_INNER);
        if (delta_queue_first_time(fast->work.queue) == time)
            run_queued(fast);
        delta_set_empty(&fast->injected);
        delta_set_empty(&fast->protected);
        fast->injected.time = fast->protected.time = time;
        for (; first_time(&rest) == time; rest.fault += rest.site++->bits)
            inject_site(fast, rest.site, rest.fault);
        scheduler_run_injected(fast->scheduler, &fast->injected);
        scheduler_run_injected(fast->scheduler, &fast->protected);
    }
}

// Returns how many faults must run again, because their counter offsets may have mattered.
static uint32_t settle(struct fast_engine *fast, struct site_range range) {
    return *fast->work.is_cancelled
               ? 0
               : classes_settle(&fast->work.classes, range.fault, range.end_fault);
}

// It aims at three quarters of the queue's budget. A short pass, as at a chunk's end, tells little.
static void size_next_pass(struct fast_engine *fast, uint64_t faults) {
    if (faults >= FEWEST_IN_PASS)
        fast->most_in_pass =
            MAX(faults * DELTA_QUEUE_BUDGET / 4 * 3 / fast->peak_bytes, FEWEST_IN_PASS);
}

static void run(struct engine *engine, struct chunk *chunk) {
    struct fast_engine *fast = (struct fast_engine *)engine;
    const struct site *sites = (const struct site *)chunk->sites->data;
    struct site_range rest = {sites, sites + chunk->sites->len, 0, (uint32_t)chunk->faults};
    classes_begin(&fast->work.classes, chunk);
    fast->work.golden->hook_context = chunk->observation_log;
    fast->is_concurrent =
        plan_uses(fast->plan, SHORTCUT_CONCURRENT_SIM) && held_bit_sim_suits(chunk);
    engine->counters.faults += chunk->faults;
    while (rest.site < rest.end) {
        fast->peak_bytes = 1;
        struct site_range done = run_pass(fast, rest, false);
        size_next_pass(fast, done.end_fault - done.fault);
        uint32_t unsettled = settle(fast, done);
        if (unsettled) {
            engine->counters.repeated_faults += unsettled;
            settle(fast, run_pass(fast, done, true));
        }
        rest.site = done.end;
        rest.fault = done.end_fault;
    }
}

struct engine *fast_engine_new(const struct engine_plan *plan, const atomic_bool *is_cancelled) {
    struct fast_engine *fast =
        OBJECT_NEW(fast_engine, .engine.run = run, .plan = plan, .most_in_pass = UINT32_MAX,
                   .protected.has_codewords = true);
    struct workspace *work = &fast->work;
    *work =
        (struct workspace){plan->setup,
                           &plan->runner,
                           is_cancelled,
                           &fast->engine.counters,
                           .classes = {plan->setup, .golden_verdict = classify_golden(plan->setup)},
                           .reader.trace = plan->trace};
    (void)OWN(fast, &work->reader, trace_reader_clear);
    work->golden = OWN(fast, runner_new_machine(&plan->runner), machine_free);
    work->queue = OWN(fast,
                      delta_queue_new(&plan->setup->system->map, &work->classes,
                                      plan_uses(plan, SHORTCUT_MERGING), work->counters),
                      delta_queue_free);
    fast->scheduler = OWN(fast, scheduler_new(plan, work), scheduler_free);
    fast->held_bit_sim = OWN(fast, held_bit_sim_new(work), held_bit_sim_free);
    OWN_FIELD(fast, work->classes.members, g_free);
    OWN_FIELD(fast, fast->changes.list, g_free);
    (void)OWN(fast, &fast->injected, delta_set_clear);
    (void)OWN(fast, &fast->protected, delta_set_clear);
    return &fast->engine;
}
