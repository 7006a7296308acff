#include "sim/machine/fault_force.h"

#include "sim/machine/codewords.h"
#include "sim/machine/fetch.h"

static struct limit limit_after(const struct state *now, uint64_t length, bool is_cycles) {
    if (length == NEVER)
        return (struct limit){NEVER, NEVER};
    return is_cycles ? (struct limit){NEVER, now->cycles + length}
                     : limit_at_time(now->time + length);
}

static uint32_t apply(const struct machine *machine, uint32_t word, uint32_t bits) {
    switch (machine->system->forces.effect) {
    case FORCE_FLIPS:
        return word ^ bits;
    case FORCE_SETS:
        return word | bits;
    case FORCE_CLEARS:
        return word & ~bits;
    case FORCE_SKIPS:
        return machine_address_after(machine, word);
    }
    g_assert_not_reached();
}

static void forget_if_done(struct force *force) {
    if (!force->strikes_left && !force->is_holding)
        *force = (struct force){0};
}

uint32_t force_struck_word(const struct machine *machine, uint32_t slot, uint32_t bits,
                           uint32_t word) {
    word = apply(machine, word, bits);
    return slot == SLOT_PC ? word & machine->system->core->pc_mask : word;
}

uint32_t force_strike(const struct machine *machine, struct force *force, uint32_t word) {
    const struct force_rules *rules = &machine->system->forces;
    const struct state *now = machine->state;
    word = force_struck_word(machine, force->slot, force->bits, word);
    force->strikes_left -= force->strikes_left != FORCE_ENDLESS;
    force->due = force->strikes_left ? limit_after(now, rules->period, rules->period_is_cycles)
                                     : (struct limit){0};
    if (force->duration) {
        force->is_holding = true;
        force->held = word & force->bits;
        force->release = limit_after(now, force->duration, rules->duration_is_cycles);
    }
    forget_if_done(force);
    return word;
}

uint32_t force_word_at(const struct machine *machine, uint32_t slot) {
    uint32_t word = machine_get(machine, slot_of_data(slot));
    return slot_is_check_bits(slot)
               ? ecc_encode(map_ecc_code(&machine->system->map, slot_of_data(slot)), word)
               : word;
}

void force_strike_in_place(struct machine *machine, struct force *force) {
    uint32_t slot = force->slot;
    machine_put(machine, slot, force_strike(machine, force, machine_get(machine, slot)));
}

void force_add_changes(const struct force *force, uint32_t slot, struct changes *changes) {
    static const struct force idle;
    size_t first = changes->count;
    changes_add_range(changes, (const uint32_t *)force, (const uint32_t *)&idle, 0, FORCE_WORDS);
    for (size_t i = first; i < changes->count; i++)
        changes->list[i].slot += slot;
}

void forces_advance(struct machine *machine) {
    struct force *forces = machine_forces(machine);
    for (struct force *force = forces; force < forces + machine->system->forces.count; force++) {
        if (force->is_holding && limit_reached(force->release, machine->state)) {
            force->is_holding = force->held = 0;
            force->release = (struct limit){0};
            forget_if_done(force);
        }
        if (force->strikes_left && limit_reached(force->due, machine->state))
            force_strike_in_place(machine, force);
    }
    forces_hold(machine);
}

void forces_hold(struct machine *machine) {
    const struct force *forces = machine_forces(machine);
    for (const struct force *force = forces; force < forces + machine->system->forces.count;
         force++) {
        if (!force->is_holding)
            continue;
        uint32_t word = machine_get(machine, force->slot);
        if ((word & force->bits) != force->held)
            machine_put(machine, force->slot, (word & ~force->bits) | force->held);
    }
}

struct limit forces_next(const struct machine *machine, struct limit limit) {
    const struct force *forces = machine_forces(machine);
    for (const struct force *force = forces; force < forces + machine->system->forces.count;
         force++) {
        if (force->strikes_left)
            limit = limit_earlier(limit, force->due);
        if (force->is_holding)
            limit = force->slot == SLOT_PC || machine->view ? limit_at_time(0)
                                                            : limit_earlier(limit, force->release);
    }
    return limit;
}

void forces_guard(struct machine *machine, struct force_guard *guard) {
    const struct force *forces = machine_forces(machine);
    unsigned count = machine->system->forces.count;
    guard->holds_operand = guard->holds_register = false;
    for (unsigned i = 0; i < count; i++)
        machine->lines[guard->slots[i] / LINE_WORDS] &= (uint8_t)~LINE_HELD;
    for (unsigned i = 0; i < count; i++) {
        bool holds_memory = forces[i].is_holding && forces[i].slot >= MAP_FIRST_SLOT;
        guard->slots[i] = holds_memory ? forces[i].slot : 0;
        machine->lines[guard->slots[i] / LINE_WORDS] |= LINE_HELD;
        guard->holds_operand |= forces[i].is_holding && forces[i].slot < REG_ZERO;
        guard->holds_register |= forces[i].is_holding && !holds_memory;
    }
}
