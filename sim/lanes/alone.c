// What a lane must do alone. The machine stands for it meanwhile.
#include "sim/bus.h"
#include "sim/lanes/internal.h"

static uint32_t used(const struct allowance *allowance, lane_set lane) {
    return allowance->granted.lane[lane] - allowance->left.lane[lane];
}

static struct machine *enter(struct lanes *lanes, lane_set lane) {
    const struct overlay *other = &lanes->other_state;
    struct machine *machine = lanes->machine;
    uint32_t *state = lanes->state;
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        state[slot] = lanes->rows[slot].lane[lane];
    for (unsigned row = ROW_PC; row < ROW_COUNT; row++)
        state[lanes->row_places[row]] = lanes->rows[row].lane[lane];
    for (uint32_t row = 1; row <= other->count; row++)
        state[other->places[row]] = other->rows[row].lane[lane];
    machine->state->time += used(&lanes->time, lane);
    machine->state->cycles += used(&lanes->cycles, lane);
    lanes->overlay.lane = (unsigned)lane;
    return machine;
}

static void allow(struct allowance *allowance, lane_set lane, uint64_t now, uint64_t limit) {
    uint32_t room = now < limit ? (uint32_t)MIN(limit - now, LARGEST_GRANT) : 0;
    allowance->granted.lane[lane] = allowance->left.lane[lane] = room;
}

static void grant(struct lanes *lanes, lane_set lane) {
    const struct state *state = lanes->machine->state;
    struct limit limit = machine_unattended(lanes->machine, lanes->errand->limit);
    allow(&lanes->time, lane, state->time, limit.time);
    allow(&lanes->cycles, lane, state->cycles, limit.cycles);
    lanes->last_grant &= ~lane_bit(lane);
    if (state->time + lanes->time.granted.lane[lane] >= lanes->errand->limit.time)
        lanes->last_grant |= lane_bit(lane);
}

static void keep_state(struct lanes *lanes, lane_set lane) {
    const struct overlay *other = &lanes->other_state;
    const uint32_t *state = lanes->state;
    lanes_add_state_rows(lanes, state);
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        lanes->rows[slot].lane[lane] = state[slot];
    for (unsigned row = ROW_PC; row < ROW_COUNT; row++)
        lanes->rows[row].lane[lane] = state[lanes->row_places[row]];
    for (uint32_t row = 1; row <= other->count; row++)
        other->rows[row].lane[lane] = state[other->places[row]];
    lanes->own_events |= lane_bit(lane);
}

// Words without a row must be the machine's again for the next lane.
static void leave(struct lanes *lanes, lane_set lane) {
    struct machine *machine = lanes->machine;
    if (machine->state->end == RUNNING) {
        keep_state(lanes, lane);
        grant(lanes, lane);
        return;
    }
    lanes->running &= ~lane_bit(lane);
    lanes->errand->ended(lanes->errand->context, (unsigned)lane, machine);
    memcpy(lanes->state, machine->words, machine->system->state_words * sizeof(uint32_t));
}

void lanes_admit(struct lanes *lanes, lane_set set) {
    FOR_EACH_LANE (lane, set) {
        if (enter(lanes, lane)->state->end == RUNNING)
            grant(lanes, lane);
        else
            leave(lanes, lane);
    }
}

void lanes_step(struct lanes *lanes, lane_set set) {
    FOR_EACH_LANE (lane, set) {
        machine_step(enter(lanes, lane));
        leave(lanes, lane);
    }
}

static uint64_t counter(const struct row rows[2], const struct allowance *allowance,
                        lane_set lane) {
    return ((uint64_t)rows[1].lane[lane] << 32 | rows[0].lane[lane]) + used(allowance, lane);
}

// Alignment is left out of it, and so are lanes whose cores may take the error differently.
static lane_set lanes_astray(const struct lanes *lanes, lane_set set, const struct op *op,
                             unsigned bytes) {
    const struct map *map = &lanes->machine->system->map;
    lane_set astray = 0;
    FOR_EACH_LANE (lane, set & ~lanes->own_events) {
        uint32_t address = lanes->rows[op->a].lane[lane] + lanes->rows[op->b].lane[lane] + op->imm;
        if (address % bytes == 0 && bus_leads_nowhere(map, address))
            astray |= lane_bit(lane);
    }
    return astray;
}

// Most faults in an address end like this, so one lane tries it for all.
void lanes_step_access(struct lanes *lanes, lane_set set, const struct op *op, unsigned bytes) {
    const struct lane_errand *errand = lanes->errand;
    lane_set astray =
        errand->crashed_like && (set & (set - 1)) ? lanes_astray(lanes, set, op, bytes) : 0;
    lane_set first = astray & -astray;
    uint64_t cycles = 0;
    FOR_EACH_LANE (lane, first) {
        const struct state *state = enter(lanes, lane)->state;
        cycles = state->cycles;
        machine_step(lanes->machine);
        cycles = state->cycles - cycles;
        astray = state->end == END_EXCEPTION && lanes->machine->crash.has_fault ? astray : first;
        leave(lanes, lane);
    }
    FOR_EACH_LANE (lane, astray & ~first) {
        struct limit counters = {counter(&lanes->rows[ROW_TIME], &lanes->time, lane) + 1,
                                 counter(&lanes->rows[ROW_CYCLES], &lanes->cycles, lane) + cycles};
        errand->crashed_like(errand->context, (unsigned)lane, (unsigned)__builtin_ctzll(first),
                             counters);
    }
    lanes->running &= ~(astray & ~first);
    lanes_step(lanes, set & ~astray);
}

void lanes_attend(struct lanes *lanes, lane_set set) {
    FOR_EACH_LANE (lane, set) {
        struct machine *machine = enter(lanes, lane);
        if (used(&lanes->time, lane) && machine->state->cycles >= machine->state->next_event) {
            machine_settle(machine);
        } else if (limit_reached(lanes->errand->limit, machine->state)) {
            lanes->running &= ~lane_bit(lane);
            lanes->exits.stopped |= lane_bit(lane);
            continue;
        } else {
            machine_step(machine);
        }
        leave(lanes, lane);
    }
}
