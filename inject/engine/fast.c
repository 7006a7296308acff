// The fast engine. It moves along the golden run and takes the faulty machines with it, a leg at a
// time. At the end of a leg, those that have become alike merge, and the rest fill the lanes anew.
#include "inject/engine/calendar.h"
#include "inject/engine/engine.h"
#include "inject/judge.h"

// These steer speed and memory, and never a result.
enum {
    LEG_GROWTH_BITS = 3, // Each leg ends at a multiple of 8 times the last one's unit.
    FEWEST_IN_LANES = 6,
    SHORTEST_LEG_FOR_STRAYS = 256, // Machines at other PCs need time to find each other.
    CALENDAR_BUDGET = 24 << 20,    // Bytes. Past it, machines run to their ends.
};

struct fast {
    struct engine engine;
    struct lane_owner lane_owner;
    const struct rig *rig;
    struct engine_settings settings;
    struct verdict golden_verdict;

    struct machine *machine; // The golden run at the leg's start, when no faulty run borrows it.
    struct machine *ahead;   // The golden run at the leg's end.
    struct calendar *calendar;
    struct bucket *leg_end; // NULL when machines run to their ends.
    uint64_t leg_length;

    struct verdict *verdicts;
    uint32_t *leaders; // By fault: the one whose verdict it shares, or itself.
    struct changes changes;

    struct lanes *lanes;
    uint32_t lane_faults[LANE_COUNT];
    struct changes lane_changes[LANE_COUNT];
    lane_set evicted;
};

static struct fast *owning(struct lane_owner *owner) {
    return (struct fast *)((char *)owner - offsetof(struct fast, lane_owner));
}

static uint32_t pc_offset(const struct machine *golden, const struct change *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (list[i].place == PLACE_PC)
            return list[i].value - golden->state->pc;
    return 0;
}

// The changes are against `golden`, which is at the bucket's time.
static void deposit(struct fast *fast, struct bucket *bucket, const struct machine *golden,
                    uint32_t fault, const struct change *list, uint32_t count) {
    if (count == 0)
        fast->verdicts[fault] = fast->golden_verdict;
    else
        fast->leaders[fault] = calendar_add(fast->calendar, bucket, fault,
                                            pc_offset(golden, list, count), list, count);
}

static struct limit leg_limit(const struct fast *fast) {
    return limit_earlier(fast->rig->timeout,
                         limit_at_time(fast->leg_end ? fast->leg_end->time : NEVER));
}

static void run_alone(struct fast *fast, uint32_t fault, const struct change *list,
                      uint32_t count) {
    struct machine *machine = fast->machine;
    machine_apply(machine, list, count);
    machine_run(machine, leg_limit(fast));
    if (machine->state->end != RUNNING || limit_reached(fast->rig->timeout, machine->state)) {
        fast->verdicts[fault] = judge_after_running(fast->rig, machine);
    } else {
        machine_changes(machine, fast->ahead, &fast->changes);
        deposit(fast, fast->leg_end, fast->ahead, fault, fast->changes.list, fast->changes.count);
    }
    machine_restore(machine, CHECKPOINT_INNER);
}

static void lane_ended(struct lane_owner *owner, unsigned lane, struct machine *machine) {
    struct fast *fast = owning(owner);
    fast->verdicts[fast->lane_faults[lane]] = judge(fast->rig, machine);
}

static void lane_evicted(struct lane_owner *owner, unsigned lane, const struct changes *changes) {
    struct fast *fast = owning(owner);
    fast->evicted |= (lane_set)1 << lane;
    fast->lane_changes[lane].count = 0;
    for (uint32_t i = 0; i < changes->count; i++)
        changes_add(&fast->lane_changes[lane], changes->list[i].place, changes->list[i].value);
}

static void run_in_lanes(struct fast *fast, const struct bucket *bucket,
                         const struct strand *strands, uint32_t count) {
    lanes_begin(fast->lanes);
    for (uint32_t lane = 0; lane < count; lane++) {
        fast->lane_faults[lane] = strands[lane].fault;
        lanes_add(fast->lanes, strand_changes(bucket, &strands[lane]), strands[lane].count);
    }
    fast->evicted = 0;
    lane_set stopped = lanes_run(fast->lanes, leg_limit(fast));
    if (stopped)
        lanes_changes(fast->lanes, stopped, fast->leg_end ? fast->ahead : fast->machine,
                      fast->lane_changes);
    FOR_EACH_LANE (lane, stopped | fast->evicted) {
        const struct changes *changes = &fast->lane_changes[lane];
        if (fast->leg_end && (stopped >> lane & 1))
            deposit(fast, fast->leg_end, fast->ahead, fast->lane_faults[lane], changes->list,
                    changes->count);
        else
            run_alone(fast, fast->lane_faults[lane], changes->list, changes->count);
    }
}

static void run_strands(struct fast *fast, const struct bucket *bucket, uint32_t first,
                        uint32_t end, bool suits_lanes) {
    while (first < end && !*fast->settings.is_cancelled) {
        const struct strand *strand = &bucket->strands[first];
        if (calendar_bytes(fast->calendar) > CALENDAR_BUDGET)
            fast->leg_end = NULL;
        uint32_t count =
            suits_lanes && end - first >= FEWEST_IN_LANES ? MIN(end - first, LANE_COUNT) : 1;
        if (count == 1)
            run_alone(fast, strand->fault, strand_changes(bucket, strand), strand->count);
        else
            run_in_lanes(fast, bucket, strand, count);
        first += count;
    }
}

static int compare_pcs(const void *a, const void *b) {
    const struct strand *x = a;
    const struct strand *y = b;
    return x->pc_offset != y->pc_offset ? (x->pc_offset < y->pc_offset ? -1 : 1)
                                        : (x->fault < y->fault ? -1 : 1);
}

// Puts first those at the golden run's PC, in their order, and gives their number.
static uint32_t separate_strays(struct bucket *bucket) {
    uint32_t in_step = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        struct strand strand = bucket->strands[i];
        if (strand.pc_offset == 0) {
            bucket->strands[i] = bucket->strands[in_step];
            bucket->strands[in_step++] = strand;
        }
    }
    return in_step;
}

// Legs grow, as most machines merge soon or never. All legs in a stretch of the run end together.
static uint64_t leg_end_after(uint64_t time) {
    unsigned unit_bits =
        time ? (unsigned)__builtin_ctzll(time) / LEG_GROWTH_BITS * LEG_GROWTH_BITS : 0;
    return (time | (((uint64_t)1 << (unit_bits + LEG_GROWTH_BITS)) - 1)) + 1;
}

static void begin_leg(struct fast *fast, uint64_t time) {
    uint64_t end = leg_end_after(time);
    bool is_last = end >= fast->rig->end->time;
    fast->leg_length = is_last ? NEVER : end - time;
    fast->leg_end = is_last ? NULL : calendar_bucket(fast->calendar, end);
    if (is_last)
        return;
    machine_restore(fast->ahead, CHECKPOINT_INNER);
    machine_run(fast->ahead, limit_at_time(time));
    machine_save(fast->ahead, CHECKPOINT_INNER);
    machine_run(fast->ahead, limit_at_time(end));
}

static void run_leg(struct fast *fast, struct bucket *bucket) {
    bool has_lanes = !fast->settings.is_off[LEVER_LANES] && fast->rig->model.longest == 0;
    begin_leg(fast, bucket->time);
    uint32_t in_step = separate_strays(bucket);
    bool has_lanes_for_strays = has_lanes && fast->leg_length >= SHORTEST_LEG_FOR_STRAYS;
    if (has_lanes_for_strays)
        qsort(&bucket->strands[in_step], bucket->count - in_step, sizeof(struct strand),
              compare_pcs);
    run_strands(fast, bucket, 0, in_step, has_lanes);
    run_strands(fast, bucket, in_step, bucket->count, has_lanes_for_strays);
}

static void strike(struct fast *fast, struct bucket *bucket, const struct site *site,
                   uint32_t fault) {
    for (unsigned bit = 0; bit < site->bits; bit++, fault++) {
        model_changes(&fast->rig->model, fast->machine, site, bit, &fast->changes);
        fast->leaders[fault] = fault;
        deposit(fast, bucket, fast->machine, fault, fast->changes.list, fast->changes.count);
    }
}

static void share_verdicts(struct fast *fast, size_t faults) {
    uint32_t *leaders = fast->leaders;
    for (uint32_t fault = 0; fault < faults; fault++) {
        while (leaders[leaders[fault]] != leaders[fault])
            leaders[fault] = leaders[leaders[fault]];
        fast->verdicts[fault] = fast->verdicts[leaders[fault]];
    }
}

// The outer checkpoint is at the last chunk's start, so no chunk runs the golden run from its own.
static void rewind_to(struct machine *machine, uint64_t time) {
    machine_restore(machine, CHECKPOINT_OUTER);
    machine_run(machine, limit_at_time(time));
    machine_save(machine, CHECKPOINT_OUTER);
}

static void run(struct engine *engine, struct chunk *chunk) {
    struct fast *fast = (struct fast *)engine;
    const struct site *site = (const struct site *)chunk->sites->data;
    const struct site *sites_end = site + chunk->sites->len;
    uint32_t fault = 0;
    fast->verdicts = chunk->verdicts;
    fast->machine->hook_context = chunk->journal;
    fast->leaders = g_renew(uint32_t, fast->leaders, chunk->faults);
    rewind_to(fast->machine, site->time);
    rewind_to(fast->ahead, site->time);
    for (uint64_t time = site->time; time != NEVER;) {
        struct bucket *bucket = calendar_bucket(fast->calendar, time);
        machine_run(fast->machine, limit_at_time(time));
        machine_save(fast->machine, CHECKPOINT_INNER);
        for (; site < sites_end && site->time == time; fault += site++->bits)
            strike(fast, bucket, site, fault);
        if (bucket->count > 0)
            run_leg(fast, bucket);
        calendar_drop(fast->calendar, bucket);
        time = MIN(site < sites_end ? site->time : NEVER, calendar_first_time(fast->calendar));
    }
    share_verdicts(fast, chunk->faults);
}

static void free_fast(struct engine *engine) {
    struct fast *fast = (struct fast *)engine;
    lanes_free(fast->lanes);
    calendar_free(fast->calendar);
    machine_free(fast->machine);
    machine_free(fast->ahead);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        g_free(fast->lane_changes[lane].list);
    g_free(fast->changes.list);
    g_free(fast->leaders);
    g_free(fast);
}

struct engine *fast_engine_new(const struct rig *rig, const struct engine_settings *settings) {
    struct fast *fast = g_new(struct fast, 1);
    *fast = (struct fast){
        .engine = {run, free_fast},
        .lane_owner = {lane_ended, lane_evicted},
        .rig = rig,
        .settings = *settings,
        .golden_verdict = judge_golden(rig),
        .machine = rig_machine(rig),
        .ahead = rig_machine(rig),
        .calendar = calendar_new(&rig->system->map, !settings->is_off[LEVER_MERGING]),
    };
    fast->lanes = lanes_new(fast->machine, settings->width, &fast->lane_owner);
    return &fast->engine;
}
