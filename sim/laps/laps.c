#include "sim/laps/laps.h"

#include "sim/laps/delay.h"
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

static struct state *lap_start(const struct machine *machine) {
    return (struct state *)machine->checkpoints[CHECKPOINT_LAP].state;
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

// Of the next `most` laps, which nothing disturbs before `quiet`.
static uint64_t laps_to_pass(const struct machine *machine, const struct lap_bounds *bounds,
                             struct limit quiet, uint64_t most) {
    const struct state *state = machine->state;
    struct limit lap = lap_length(machine);
    uint64_t laps = laps_before(state, lap, bounds->horizon);
    if (laps <= most && laps <= laps_before(state, lap, quiet))
        return laps;
    return MIN(most, laps_before(state, lap, limit_earlier(quiet, bounds->limit)));
}

static struct limit quiet_until(const struct machine *machine) {
    return machine_unattended(machine, limit_at_time(NEVER));
}

static void count_laps(struct machine *machine, uint64_t laps) {
    struct limit lap = lap_length(machine);
    machine->state->time += laps * lap.time;
    machine->state->cycles += laps * lap.cycles;
}

// For each of these three, the machine has just run a lap. They tell whether they passed any.

static bool pass_alike(struct machine *machine, const struct lap_bounds *bounds) {
    uint64_t laps = laps_to_pass(machine, bounds, quiet_until(machine), UINT64_MAX);
    count_laps(machine, laps);
    return laps > 0;
}

static bool pass_sloped(struct machine *machine, const struct lap_bounds *bounds,
                        const struct slopes *slopes, uint64_t most) {
    uint64_t length = lap_length(machine).time;
    uint64_t laps = laps_to_pass(machine, bounds, quiet_until(machine), most);
    if (laps-- == 0)
        return false;
    count_laps(machine, laps);
    for (const struct slope *slope = slopes->list; slope < slopes->list + slopes->count; slope++)
        machine_put(machine, slope->place,
                    machine_get(machine, slope->place) + (uint32_t)laps * slope->step);
    machine_run(machine, limit_at_time(machine->state->time + length));
    return true;
}

static bool pass_delayed(struct machine *machine, const struct lap_bounds *bounds) {
    uint64_t event = next_fixed_event(machine);
    struct limit quiet = machine_unscheduled(machine, (struct limit){NEVER, event});
    uint64_t laps = laps_to_pass(machine, bounds, quiet, UINT64_MAX);
    timers_delay(machine->system, machine->state, laps * lap_length(machine).cycles);
    machine->state->next_event = MIN(machine->state->next_event, event);
    count_laps(machine, laps);
    return laps > 0;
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

static bool has_same_registers(const struct machine *machine) {
    return memcmp(machine->words, lap_start(machine), REG_ZERO * sizeof(uint32_t)) == 0;
}

static bool is_as_it_was(const struct machine *machine) {
    struct slopes slopes;
    return slopes_measure(machine, &slopes) && slopes.count == 0;
}

static bool is_as_it_was_but_later(const struct machine *machine) {
    uint64_t cycles = lap_length(machine).cycles;
    timers_delay(machine->system, lap_start(machine), cycles);
    bool is_alike = is_as_it_was(machine);
    timers_delay(machine->system, lap_start(machine), -cycles);
    return is_alike;
}

// The same PC may come several times in a lap, if it is in an inner loop.
bool laps_try(struct machine *machine, struct lap_bounds bounds, uint64_t instructions) {
    uint32_t pc = machine->state->pc;
    uint64_t timer_uses = machine->timer_uses;
    uint64_t other_reads = machine->clock_reads - timer_uses;
    struct limit quiet = machine_unattended(machine, bounds.limit);
    struct limit search = limit_earlier(quiet, limit_at_time(machine->state->time + instructions));
    uint64_t returns = FEWEST_RETURNS + instructions / COST_OF_RETURN;
    machine_save(machine, CHECKPOINT_LAP);
    for (uint64_t i = 0; i < returns; i++) {
        if (!machine_run_to(machine, pc, search) ||
            machine->clock_reads - machine->timer_uses != other_reads)
            return false;
        if (machine->timer_uses != timer_uses) {
            if (has_same_registers(machine) && is_as_it_was_but_later(machine))
                return pass_delayed(machine, &bounds);
            continue;
        }
        if (has_same_registers(machine) && is_as_it_was(machine))
            return pass_alike(machine, &bounds);
        struct slopes slopes;
        if (i == 0 && may_slope(machine, &bounds, &slopes)) {
            uint64_t laps = slopes_prove(machine, &slopes, lap_length(machine).time, quiet);
            if (laps && pass_sloped(machine, &bounds, &slopes, laps))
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
