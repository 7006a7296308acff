// Where faults enter the fast engine.
#include "inject/engine/fast.h"
#include "inject/judge.h"

// What came of a flip of the PC to blank memory in that area, or to no memory if it is NULL.
struct dead_end {
    bool is_tried, is_fatal;
    const struct area *area;
    struct verdict verdict;
};

// The words after an instruction decide its timing too.
static bool is_blank(const struct machine *machine, uint32_t place) {
    const struct system *system = machine->system;
    uint32_t bits = machine->words[place];
    for (uint32_t next = place + 1; next < MIN(place + DECODE_WINDOW, system->map.place_count);
         next++)
        bits |= system->image[next];
    return bits == 0 && !system_has_trigger_at(system, place) && !system_stub_at(system, place);
}

static void try_dead_end(struct fast *fast, struct dead_end *end, struct change change) {
    struct machine *machine = fast->machine;
    uint64_t time = machine->state->time;
    machine_apply(machine, &change, 1);
    machine_step(machine);
    end->is_tried = true;
    end->is_fatal = machine->state->end == END_EXCEPTION && machine->state->time == time + 1 &&
                    machine->state->pc == change.value && machine->crash.pc == change.value;
    if (end->is_fatal)
        end->verdict = judge(fast->rig, machine);
    machine_restore(machine, CHECKPOINT_INNER);
}

// Most flips of the PC lead nowhere or to blank memory. If one such crashes at once, all do alike.
static const struct verdict *verdict_of_dead_end(struct fast *fast, struct dead_end *end,
                                                 struct change change) {
    const struct map *map = &fast->rig->system->map;
    uint32_t address = map_resolve(map, change.value);
    const struct area *area = map_area_at(map, address);
    if (area && !is_blank(fast->machine, area_place(area, address)))
        return NULL;
    if (!end->is_tried || end->area != area)
        try_dead_end(fast, end, change);
    end->area = area;
    return end->is_fatal ? &end->verdict : NULL;
}

// A late --set may fill blank memory, and the time-out may come before the fetch.
static bool is_anything_due(const struct fast *fast) {
    return limit_reached(machine_unattended(fast->machine, fast->rig->timeout),
                         fast->machine->state);
}

void strike_site(struct fast *fast, const struct site *site, uint32_t fault) {
    struct changes *changes = &fast->changes;
    bool tries_dead_ends =
        site->place == PLACE_PC && fast->shares_crashes && !is_anything_due(fast);
    struct dead_end last = {0};
    for (unsigned bit = 0; bit < site->bits; bit++, fault++) {
        if (fast->kins[fault].is_settled)
            continue;
        model_changes(&fast->rig->model, fast->machine, site, bit, changes);
        const struct verdict *verdict = changes->count == 0 ? &fast->golden_verdict : NULL;
        if (tries_dead_ends && changes->count == 1 && changes->list[0].place == PLACE_PC)
            verdict = verdict_of_dead_end(fast, &last, changes->list[0]);
        if (verdict)
            fast->verdicts[fault] = *verdict;
        else if (!fast->escorts || !escort_admit(fast->escort, fault, changes))
            bucket_add(&fast->struck, fault, 0, changes->list, changes->count);
    }
}
