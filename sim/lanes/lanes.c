// Moving machines into and out of lanes, and whatever a lane must do alone.
#include "sim/lanes/internal.h"

// Fits a signed word with room to overdraw.
enum { LARGEST_GRANT = 1 << 30 };

static const struct kernel *const kernels[VECTOR_WIDTH_COUNT] = {
    [VECTORS_BASELINE] = &kernel_baseline,
#ifdef __x86_64__
    [VECTORS_AVX2] = &kernel_avx2,
    [VECTORS_AVX512] = &kernel_avx512,
#endif
};

struct lanes *lanes_new(struct machine *machine, enum vector_width width,
                        struct lane_owner *owner) {
    struct lanes *lanes = g_aligned_alloc0(1, sizeof *lanes, _Alignof(struct lanes));
    lanes->machine = machine;
    lanes->kernel = kernels[width];
    lanes->owner = owner;
    lanes->states = g_new(uint32_t, (size_t)LANE_COUNT * machine->system->state_words);
    overlay_init(&lanes->overlay, machine->words, machine->ops, machine->system->map.place_count);
    return lanes;
}

void lanes_free(struct lanes *lanes) {
    overlay_clear(&lanes->overlay);
    g_free(lanes->states);
    g_free(lanes->evicted.list);
    g_aligned_free(lanes);
}

void lanes_begin(struct lanes *lanes) {
    overlay_drop_rows(&lanes->overlay);
    lanes->kernel->fill(lanes->registers, lanes->machine->words, REG_PRIVATE);
    lanes->count = 0;
}

void lanes_add(struct lanes *lanes, const struct change *list, uint32_t count) {
    unsigned lane = lanes->count++;
    uint32_t *state = (uint32_t *)lane_state(lanes, lane);
    memcpy(state, lanes->machine->words, lanes->machine->system->state_words * sizeof *state);
    for (const struct change *change = list; change < list + count; change++) {
        if (change->place >= MAP_FIRST_PLACE)
            overlay_row(&lanes->overlay, change->place)->lane[lane] = change->value;
        else if (change->place < REG_PRIVATE)
            lanes->registers[change->place].lane[lane] = change->value;
        else
            state[change->place] = change->value;
    }
    lanes->pc.lane[lane] = state[PLACE_PC];
}

static uint32_t room(uint64_t now, uint64_t limit) {
    return now < limit ? (uint32_t)MIN(limit - now, LARGEST_GRANT) : 0;
}

static void grant(struct lanes *lanes, lane_set lane) {
    const struct machine *machine = lane_machine(lanes, lane);
    struct limit limit = machine_unattended(machine, lanes->limit);
    lanes->time_granted.lane[lane] = room(machine->state->time, limit.time);
    lanes->cycles_granted.lane[lane] = room(machine->state->cycles, limit.cycles);
    lanes->time_left.lane[lane] = lanes->time_granted.lane[lane];
    lanes->cycles_left.lane[lane] = lanes->cycles_granted.lane[lane];
}

// Brings the PC and counters of the lane's state up to date. A grant must follow.
static struct state *settle_counters(struct lanes *lanes, lane_set lane) {
    struct state *state = lane_state(lanes, lane);
    state->pc = lanes->pc.lane[lane];
    state->time += lanes->time_granted.lane[lane] - lanes->time_left.lane[lane];
    state->cycles += lanes->cycles_granted.lane[lane] - lanes->cycles_left.lane[lane];
    return state;
}

static struct machine *enter(struct lanes *lanes, lane_set lane) {
    struct machine *machine = lane_machine(lanes, lane);
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        machine->state->registers[slot] = lanes->registers[slot].lane[lane];
    return machine;
}

static void leave(struct lanes *lanes, lane_set lane) {
    const struct state *state = lane_state(lanes, lane);
    if (state->end != RUNNING) {
        lanes->running &= ~lane_bit(lane);
        lanes->owner->ended(lanes->owner, (unsigned)lane, lanes->machine);
        return;
    }
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        lanes->registers[slot].lane[lane] = state->registers[slot];
    lanes->pc.lane[lane] = state->pc;
    grant(lanes, lane);
}

void lanes_step(struct lanes *lanes, lane_set set) {
    FOR_EACH_LANE (lane, set) {
        settle_counters(lanes, lane);
        machine_step(enter(lanes, lane));
        leave(lanes, lane);
    }
}

void lanes_attend(struct lanes *lanes, lane_set set) {
    FOR_EACH_LANE (lane, set) {
        bool has_run = lanes->time_left.lane[lane] != lanes->time_granted.lane[lane];
        const struct state *state = settle_counters(lanes, lane);
        if (has_run && state->cycles >= state->next_event) {
            machine_settle(enter(lanes, lane));
            leave(lanes, lane);
        } else if (limit_reached(lanes->limit, state)) {
            lanes->running &= ~lane_bit(lane);
            lanes->stopped |= lane_bit(lane);
        } else {
            machine_step(enter(lanes, lane));
            leave(lanes, lane);
        }
    }
}

void lanes_evict(struct lanes *lanes, lane_set set) {
    const struct overlay *overlay = &lanes->overlay;
    struct changes *changes = &lanes->evicted;
    FOR_EACH_LANE (lane, set) {
        settle_counters(lanes, lane);
        const struct machine *machine = enter(lanes, lane);
        changes->count = 0;
        changes_add_range(changes, (const uint32_t *)machine->state, machine->words, 0,
                          machine->system->state_words);
        for (uint32_t row = 1; row <= overlay->count; row++)
            if (overlay->rows[row].lane[lane] != machine->words[overlay->places[row]])
                changes_add(changes, overlay->places[row], overlay->rows[row].lane[lane]);
        lanes->owner->evicted(lanes->owner, (unsigned)lane, changes);
    }
    lanes->running &= ~set;
}

lane_set lanes_run(struct lanes *lanes, struct limit limit) {
    struct machine *machine = lanes->machine;
    machine->overlay = &lanes->overlay;
    lanes->limit = limit;
    lanes->running = UINT64_MAX >> (LANE_COUNT - lanes->count);
    lanes->stopped = 0;
    row_fill(&lanes->debt, 0);
    FOR_EACH_LANE (lane, lanes->running) {
        grant(lanes, lane);
        if (machine->state->end != RUNNING) {
            enter(lanes, lane);
            leave(lanes, lane);
        }
    }
    lanes->kernel->run(lanes);
    machine->overlay = NULL;
    machine->state = (struct state *)machine->words;
    return lanes->stopped;
}

// Where the other machine has changed and no lane has, the lanes differ from it too.
static void add_rows_for(struct overlay *overlay, const struct machine *other) {
    const struct checkpoint *changed = &other->checkpoints[CHECKPOINT_INNER];
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t first = changed->lines[i].first_place;
        for (uint32_t place = first; place < first + LINE_WORDS; place++)
            if (other->words[place] != overlay->base[place])
                overlay_row(overlay, place);
    }
}

void lanes_changes(struct lanes *lanes, lane_set set, const struct machine *other,
                   struct changes lists[LANE_COUNT]) {
    const struct overlay *overlay = &lanes->overlay;
    FOR_EACH_LANE (lane, set) {
        lists[lane].count = 0;
        changes_add_range(&lists[lane], (const uint32_t *)lane_state(lanes, lane), other->words,
                          REG_PRIVATE, other->system->state_words);
    }
    for (uint32_t slot = 0; slot < REG_ZERO; slot++)
        lanes->kernel->add_changes(&lanes->registers[slot], slot, other->words[slot], set, lists);
    add_rows_for(&lanes->overlay, other);
    for (uint32_t row = 1; row <= overlay->count; row++)
        lanes->kernel->add_changes(&overlay->rows[row], overlay->places[row],
                                   other->words[overlay->places[row]], set, lists);
}
