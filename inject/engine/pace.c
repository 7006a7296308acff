// Keeping strands in step with the golden run, by changing their counters and their faults' lags.
#include "inject/engine/fast.h"

_Static_assert(PLACE_CYCLES == PLACE_TIME + 2, "the counters are four words in a row");

bool pace_is_possible(const struct rig *rig) {
    const GArray *triggers = rig->system->triggers;
    for (unsigned i = 0; i < triggers->len; i++)
        if (!g_array_index(triggers, struct trigger, i).when.visit)
            return false;
    return !(rig->end->flags & STATE_HAS_SEEN_CLOCK) && rig->system->pins.count == 0 &&
           observer_is_idle(rig->criteria->observer);
}

union counters {
    struct limit limit;
    uint32_t words[4];
};

static union counters counters_of(const struct machine *machine) {
    return (union counters){{machine->state->time, machine->state->cycles}};
}

// The state's own words come first.
uint32_t pace_level(struct fast *fast, uint32_t fault, struct change *list, uint32_t count) {
    union counters golden = counters_of(fast->ahead);
    union counters own = golden;
    for (uint32_t i = 0; i < count && list[i].place < MAP_FIRST_PLACE; i++) {
        if (list[i].place - PLACE_TIME >= G_N_ELEMENTS(own.words))
            continue;
        own.words[list[i].place - PLACE_TIME] = list[i].value;
        memmove(&list[i], &list[i + 1], (--count - i) * sizeof *list);
        i--;
    }
    fast->kins[fault].lag.time += own.limit.time - golden.limit.time;
    fast->kins[fault].lag.cycles += own.limit.cycles - golden.limit.cycles;
    return count;
}

// The strand has the golden run's counters so far.
static void set_time(struct fast *fast, struct bucket *bucket, struct strand *strand,
                     uint64_t time) {
    struct changes *changes = &bucket->changes;
    union counters golden = counters_of(fast->machine);
    union counters own = {{time, golden.limit.cycles}};
    if (time == golden.limit.time)
        return;
    uint32_t first = changes->count;
    changes_reserve(changes, first + strand->count + 2);
    for (uint32_t i = 0; i < 2; i++)
        if (own.words[i] != golden.words[i])
            changes->list[changes->count++] = (struct change){PLACE_TIME + i, own.words[i]};
    memcpy(&changes->list[changes->count], strand_changes(bucket, strand),
           strand->count * sizeof *changes->list);
    changes->count += strand->count;
    strand->first = first;
    strand->count = changes->count - first;
    fast->kins[strand->fault].lag.time -= time - golden.limit.time;
}

void pace_align(struct fast *fast, struct bucket *bucket) {
    if (!fast->route)
        fast->route = route_new(fast->rig);
    for (struct strand *strand = bucket->strands; strand < bucket->strands + bucket->count; strand++)
        set_time(fast, bucket, strand,
                 route_locate(fast->route, fast->machine, strand_changes(bucket, strand),
                              strand->count));
}

void pace_release(struct fast *fast, struct bucket *bucket) {
    for (struct strand *strand = bucket->strands; strand < bucket->strands + bucket->count; strand++)
        set_time(fast, bucket, strand, bucket->time + fast->kins[strand->fault].lag.time);
}
