#include "sim/laps/laps.h"

#include "sim/laps/slopes.h"

// In instructions. They steer speed and never a result.
enum {
    FIRST_INTERVAL = 128,
    INTERVAL_GROWTH = 4,
    LONGEST_INTERVAL = 1 << 20,
    SHARE_OF_SEARCH = 8, // Of an interval.
    SHORTEST_SEARCH = 64,
    COST_OF_SEARCH = 4096, // Passing less is no gain.
    COST_OF_RETURN = 64,
    FEWEST_RETURNS = 2,
    LONGEST_SLOPED_LAP = 256,
    WORTH_OF_PROOF = 256, // There must be room for as many laps.
};

static const struct state *lap_start(const struct machine *machine) {
    return (const struct state *)machine->checkpoints[CHECKPOINT_LAP].state;
}

static struct limit lap_length(const struct machine *machine) {
    return (struct limit){machine->state->time - lap_start(machine)->time,
                          machine->state->cycles - lap_start(machine)->cycles};
}

// All of them end before the limit, so what is due there happens as ever.
static uint64_t laps_before(const struct state *state, struct limit lap, struct limit limit) {
    if (limit_reached(limit, state))
        return 0;
    return MIN((limit.time - state->time - 1) / lap.time,
               (limit.cycles - state->cycles - 1) / lap.cycles);
}

// The machine has just run a lap, and the next `most` are like it.
static bool pass(struct machine *machine, const struct lap_bounds *bounds,
                 const struct slopes *slopes, uint64_t most, bool runs_last) {
    struct state *state = machine->state;
    struct limit lap = lap_length(machine);
    uint64_t laps = laps_before(state, lap, bounds->horizon);
    if (laps > most || laps > laps_before(state, lap, machine_unattended(machine, bounds->horizon)))
        laps = MIN(most, laps_before(state, lap, machine_unattended(machine, bounds->limit)));
    if (laps == 0)
        return false;
    laps -= runs_last;
    state->time += laps * lap.time;
    state->cycles += laps * lap.cycles;
    for (const struct slope *slope = slopes->list; slope < slopes->list + slopes->count; slope++)
        machine_put(machine, slope->place,
                    machine_get(machine, slope->place) + (uint32_t)laps * slope->step);
    if (runs_last)
        machine_run(machine, limit_at_time(state->time + lap.time));
    return true;
}

// Whether the machine has just run a lap that may repeat with slopes.
static bool may_slope(const struct machine *machine, const struct lap_bounds *bounds,
                      struct slopes *slopes) {
    struct limit lap = lap_length(machine);
    return lap.time <= LONGEST_SLOPED_LAP &&
           laps_before(machine->state, lap, machine_unattended(machine, bounds->horizon)) >=
               WORTH_OF_PROOF &&
           slopes_measure(machine, slopes) && slopes_are_gentle(slopes);
}

static bool is_as_it_was(const struct machine *machine) {
    struct slopes slopes;
    return memcmp(machine->words, lap_start(machine), REG_ZERO * sizeof(uint32_t)) == 0 &&
           slopes_measure(machine, &slopes) && slopes.count == 0;
}

// The same PC may come several times in a lap, if it is in an inner loop.
bool laps_try(struct machine *machine, struct lap_bounds bounds, uint64_t instructions) {
    uint32_t pc = machine->state->pc;
    uint64_t clock_reads = machine->clock_reads;
    struct limit quiet = machine_unattended(machine, bounds.limit);
    struct limit search = limit_earlier(quiet, limit_at_time(machine->state->time + instructions));
    uint64_t returns = FEWEST_RETURNS + instructions / COST_OF_RETURN;
    machine_save(machine, CHECKPOINT_LAP);
    for (uint64_t i = 0; i < returns; i++) {
        if (!machine_run_to(machine, pc, search) || machine->clock_reads != clock_reads)
            return false;
        if (is_as_it_was(machine))
            return pass(machine, &bounds, &(struct slopes){0}, UINT64_MAX, false);
        struct slopes slopes;
        if (i == 0 && may_slope(machine, &bounds, &slopes)) {
            uint64_t laps = slopes_prove(machine, &slopes, lap_length(machine).time, quiet);
            if (laps && pass(machine, &bounds, &slopes, laps, true))
                return true;
            pc = machine->state->pc;
            machine_save(machine, CHECKPOINT_LAP);
        }
    }
    return false;
}

void laps_run(struct machine *machine, struct lap_bounds bounds) {
    const struct state *state = machine->state;
    uint64_t interval = FIRST_INTERVAL;
    while (true) {
        machine_run(machine, limit_earlier(bounds.limit, limit_at_time(state->time + interval)));
        if (!machine_may_go_on(machine, bounds.limit))
            return;
        uint64_t start = state->time;
        bool has_gained =
            laps_try(machine, bounds, MAX(interval / SHARE_OF_SEARCH, SHORTEST_SEARCH)) &&
            state->time - start > COST_OF_SEARCH + interval / SHARE_OF_SEARCH;
        interval = has_gained ? FIRST_INTERVAL : MIN(interval * INTERVAL_GROWTH, LONGEST_INTERVAL);
    }
}
