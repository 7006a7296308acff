// The proof follows a term for each word through one lap. Data may be anything, as long as it
// decides no branch and leads no access out of memory. If each word that the lap reads before it
// writes is then as was assumed, induction does the rest; if not, that word counts as data too.
#include "sim/laps/endless.h"

#include "sim/bus.h"
#include "sim/laps/slopes.h"
#include "sim/laps/terms.h"
#include "sim/plain.h"
#include "sim/scalar.h"

#define CASE(name, ...) case OP_##name:

enum { LONGEST_LAP = 192, FEWEST_LAPS = 48, MOST_TRIES = 4, CELL_LIMIT = REG_PRIVATE + 48 };
enum { SWEEP_LIMIT = 4, LONGEST_POLL = 3 };

struct cell {
    uint32_t place;
    struct term start, term;
    bool is_read, is_written; // The first only if that came first.
};

// The places that a store with a moving address reaches.
struct sweep {
    uint32_t first, last;
};

struct proof {
    struct machine *machine;
    uint64_t laps; // That must follow this one.
    bool has_failed;
    struct cell cells[CELL_LIMIT]; // The shared registers, by slot, and then memory.
    unsigned cell_count;
    struct sweep sweeps[SWEEP_LIMIT];
    unsigned sweep_count;
    uint32_t code[LONGEST_LAP]; // The places fetched.
    unsigned length;
};

static void require(struct proof *proof, bool holds) {
    proof->has_failed |= !holds;
}

static struct term fixed(uint32_t value) {
    return (struct term){{value, 0}, 0};
}

static struct cell *cell_of(struct proof *proof, uint32_t place) {
    if (place < REG_PRIVATE)
        return &proof->cells[place];
    for (unsigned i = REG_PRIVATE; i < proof->cell_count; i++)
        if (proof->cells[i].place == place)
            return &proof->cells[i];
    require(proof, proof->cell_count < CELL_LIMIT);
    struct cell *cell = &proof->cells[proof->has_failed ? REG_DISCARD : proof->cell_count++];
    struct term term = fixed(proof->machine->words[place]);
    *cell = (struct cell){.place = place, .start = term, .term = term};
    return cell;
}

static struct term get(struct proof *proof, uint32_t place) {
    struct cell *cell = cell_of(proof, place);
    cell->is_read |= !cell->is_written;
    return cell->term;
}

static void set(struct proof *proof, uint32_t place, struct term term) {
    struct cell *cell = cell_of(proof, place);
    cell->is_written = true;
    cell->term = term;
}

static void require_order(struct proof *proof, struct term a, struct term b, bool is_signed) {
    uint64_t laps = proof->laps;
    keep_order(&laps, a.line, b.line, is_signed);
    require(proof, !a.spread && !b.spread && laps == proof->laps);
}

static void compare(struct proof *proof, enum op_kind kind, struct term a, struct term b,
                    unsigned shift) {
    struct term flags = get(proof, REG_FLAGS);
    struct term condition = get(proof, REG_CONDITION);
    require_order(proof, a, b, kind == OP_COMPARE_SIGNED);
    require(proof, term_is_fixed(flags) && term_is_fixed(condition));
    set(proof, REG_CONDITION,
        fixed(op_compare(kind, a.line.value, b.line.value, flags.line.value, condition.line.value,
                         shift)));
}

// Only whole words keep their terms in memory.
static void access_word(struct proof *proof, const struct op *op, uint32_t place, unsigned shift,
                        unsigned bytes, bool is_store, bool is_signed) {
    if (bytes == 4) {
        set(proof, is_store ? place : op->d, get(proof, is_store ? op->d : place));
        return;
    }
    struct term old = get(proof, place);
    if (is_store) {
        struct term data = get(proof, op->d);
        uint32_t merged =
            merge_bits(old.line.value, low_bytes(bytes) << shift, data.line.value << shift);
        set(proof, place, term_is_fixed(old) && term_is_fixed(data) ? fixed(merged) : ANY_WORD);
    } else if (term_is_fixed(old)) {
        set(proof, op->d, fixed(op_extend(old.line.value >> shift, bytes, is_signed)));
    } else {
        set(proof, op->d, (struct term){.spread = op_extend(UINT32_MAX, bytes, is_signed)});
    }
}

static void access_device(struct proof *proof, const struct op *op, uint32_t address,
                          unsigned bytes, bool is_store, bool is_signed) {
    if (is_store) {
        require(proof, bus_shortcut(proof->machine, address, bytes)->only_prints);
        return;
    }
    struct loaded loaded = plain_load(proof->machine, address, bytes);
    require(proof, loaded.waits != BUS_REFUSED);
    set(proof, op->d, fixed(op_extend(loaded.value, bytes, is_signed)));
}

// All its addresses must lie in one region, or in one of that region's aliases.
static struct sweep sweep_of(struct proof *proof, struct term address, unsigned bytes,
                             bool is_store) {
    const struct system *system = proof->machine->system;
    const struct map *map = &system->map;
    uint32_t start = address.line.value & map->address_mask;
    int64_t reach = address.spread +
                    (int64_t)(int32_t)address.line.slope * (int64_t)MIN(proof->laps, INT32_MAX);
    struct window window = {0};
    require(proof, map_window_at(map, start, &window));
    int64_t first = (int64_t)(start - window.base) + MIN(reach, 0);
    int64_t last = (int64_t)(start - window.base) + MAX(reach, 0) + bytes - 1;
    require(proof, first >= 0 && last < window.size && window.base + last <= map->address_mask);
    require(proof, (start | address.line.slope | address.spread) % bytes == 0 ||
                       (!is_store && system->core->misaligned_data != MISALIGNED_TRAPS));
    if (is_store && !proof->has_failed)
        require(proof, !system->watches_stores &&
                           map_area_of_place(map, window.first_place)->region.is_writable);
    return (struct sweep){window.first_place + (uint32_t)first / 4,
                          window.first_place + (uint32_t)last / 4};
}

static void transfer(struct proof *proof, const struct op *op, struct term address, unsigned bytes,
                     bool is_store, bool is_signed) {
    struct plain plain = plain_find(proof->machine, address.line.value, bytes, is_store);
    if (term_is_fixed(address) && plain.place && !plain.high_place) {
        access_word(proof, op, plain.place, plain.shift, bytes, is_store, is_signed);
    } else if (term_is_fixed(address) && !plain.place) {
        access_device(proof, op, address.line.value, bytes, is_store, is_signed);
    } else if (is_store) {
        proof->sweeps[proof->sweep_count++ % SWEEP_LIMIT] = sweep_of(proof, address, bytes, true);
        require(proof, proof->sweep_count <= SWEEP_LIMIT);
    } else {
        sweep_of(proof, address, bytes, false);
        set(proof, op->d, (struct term){.spread = op_extend(UINT32_MAX, bytes, is_signed)});
    }
    if (op->flags & OP_UPDATE)
        set(proof, op->a, address);
}

static void set_result(struct proof *proof, const struct op *op, struct term result) {
    set(proof, op->d, result);
    if (op->flags & OP_RECORD)
        compare(proof, OP_COMPARE_SIGNED, result, fixed(0), RECORD_SHIFT);
}

// Lines that keep their order give the same answer in every lap.
static void test_order(struct proof *proof, const struct op *op, struct term a, struct term b,
                       bool is_signed) {
    struct term answer = term_of(op, fixed(a.line.value), fixed(b.line.value));
    if (!a.spread && !b.spread)
        require_order(proof, a, term_sum(b, fixed(0), op->imm), is_signed);
    set_result(proof, op, a.spread || b.spread ? (struct term){.spread = 1} : answer);
}

static void follow(struct proof *proof, const struct op *op) {
    struct term a = get(proof, op->a);
    struct term b = get(proof, op->b);
    struct term sum = term_sum(a, b, op->imm);
    // clang-format off
    switch (op->kind) {
#define X(name, bytes, is_signed) case OP_##name: transfer(proof, op, sum, bytes, false, is_signed); break;
    LOAD_OPERATIONS(X)
#undef X
#define X(name, bytes) case OP_##name: transfer(proof, op, sum, bytes, true, false); break;
    STORE_OPERATIONS(X)
#undef X
    BRANCH_OPERATIONS(CASE)
        require(proof, (term_is_fixed(a) && term_is_fixed(b)) ||
                           (op->kind != OP_BRANCH_SET && op->kind != OP_BRANCH_CLEAR && !op->flags));
        require_order(proof, a, b, op->kind == OP_BRANCH_LESS || op->kind == OP_BRANCH_NOT_LESS);
        break;
    case OP_COMPARE_SIGNED: case OP_COMPARE_UNSIGNED:
        compare(proof, op->kind, a, term_sum(b, fixed(0), op->imm), op->shift);
        break;
    case OP_SET_LESS: case OP_SET_NOT_LESS: test_order(proof, op, a, b, true); break;
    case OP_SET_BELOW: case OP_SET_NOT_BELOW: case OP_SET_EQUAL: case OP_SET_UNEQUAL:
        test_order(proof, op, a, b, false);
        break;
    case OP_COUNT_DOWN:
        require_order(proof, a, fixed(1), false);
        set(proof, op->a, term_sum(a, fixed(0), UINT32_MAX));
        break;
    case OP_JUMP:
        require(proof, term_is_fixed(a));
        set(proof, op->d, fixed(proof->machine->state->pc + 4));
        break;
    case OP_COMPUTE:
        set_result(proof, op, term_is_fixed(a) && term_is_fixed(b) ? fixed(op->compute(a.line.value, b.line.value).value) : ANY_WORD);
        break;
    case OP_ADD_CARRYING: case OP_SHIFT_CARRYING: case OP_HELPER: require(proof, false); break;
    default: set_result(proof, op, term_of(op, a, b));
    }
    // clang-format on
}

static void run_lap(struct proof *proof, uint64_t length) {
    struct machine *machine = proof->machine;
    uint32_t pc = machine->state->pc;
    proof->sweep_count = 0;
    machine->handled.exception = EXCEPTION_NONE;
    for (struct cell *cell = proof->cells; cell < proof->cells + proof->cell_count; cell++) {
        cell->start.line.value = cell->start.spread ? 0 : machine->words[cell->place];
        *cell = (struct cell){.place = cell->place, .start = cell->start, .term = cell->start};
    }
    for (proof->length = 0; proof->length < length && !proof->has_failed; proof->length++) {
        const struct op *op = plain_operation(machine);
        require(proof, op);
        if (!op)
            return;
        proof->code[proof->length] = (uint32_t)(op - machine->ops);
        follow(proof, op);
        machine_run(machine, limit_at_time(machine->state->time + 1));
        require(proof,
                machine->state->end == RUNNING && machine->handled.exception == EXCEPTION_NONE);
    }
    require(proof, machine->state->pc == pc);
}

// Gives up what the lap has not borne out. True if there was any.
static bool weaken(struct proof *proof) {
    bool has_weakened = false;
    for (struct cell *cell = proof->cells; cell < proof->cells + proof->cell_count; cell++) {
        struct line start = cell->start.line;
        if (!cell->is_read || cell->start.spread ||
            (!cell->term.spread && cell->term.line.slope == start.slope &&
             cell->term.line.value == start.value + start.slope))
            continue;
        cell->start = ANY_WORD;
        has_weakened = true;
    }
    return has_weakened;
}

static bool is_swept(const struct proof *proof, uint32_t place) {
    for (unsigned i = 0; i < proof->sweep_count; i++)
        if (place >= proof->sweeps[i].first && place <= proof->sweeps[i].last)
            return true;
    return false;
}

static bool are_untouched(const struct proof *proof, const uint32_t *places, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (is_swept(proof, places[i]) || places[i] == PLACE_PC)
            return false;
        for (unsigned j = places[i] < REG_PRIVATE ? 0 : REG_PRIVATE; j < proof->cell_count; j++)
            if (proof->cells[j].is_written && proof->cells[j].place == places[i])
                return false;
    }
    return true;
}

static bool do_stores_stay_clear(const struct proof *proof, const GArray *kept) {
    for (unsigned i = REG_PRIVATE; i < proof->cell_count; i++)
        if (is_swept(proof, proof->cells[i].place))
            return false;
    return are_untouched(proof, proof->code, proof->length) &&
           are_untouched(proof, (const uint32_t *)kept->data, kept->len);
}

// Where the innermost loop around the PC seems to begin: few registers matter there.
static uint32_t head_of_loop(struct machine *machine) {
    const struct op *first = plain_operation(machine);
    uint32_t pc = machine->state->pc;
    uint32_t place = first ? (uint32_t)(first - machine->ops) : 0;
    for (uint32_t i = 0; first && i < LONGEST_LAP && machine_has_decoded(machine, place + i); i++)
        if (op_is_branch(&first[i]) && scalar_stays_near(&first[i]) &&
            (int32_t)first[i].imm < -4 * LONGEST_POLL && (int32_t)(4 * i + first[i].imm) <= 0)
            return pc + 4 * i + first[i].imm;
    return pc;
}

// What is due at the limit itself still happens.
static bool is_undisturbed(const struct machine *machine, struct limit limit) {
    struct limit quiet = machine_unattended(machine, limit_at_time(NEVER));
    return quiet.time > limit.time && quiet.cycles == NEVER && !machine->system->pins.count &&
           !limit_reached(limit, machine->state);
}

static bool run_to(struct machine *machine, uint32_t pc, struct limit limit) {
    return machine_run_to(machine, pc,
                          limit_earlier(limit, limit_at_time(machine->state->time + LONGEST_LAP)));
}

bool endless_prove(struct machine *machine, struct limit limit, const GArray *kept) {
    const struct state *state = machine->state;
    struct slopes slopes;
    if (!is_undisturbed(machine, limit))
        return false;
    run_to(machine, head_of_loop(machine), limit); // Failing that, any PC may serve.
    uint64_t start = state->time;
    lap_begin(machine);
    if (!run_to(machine, state->pc, limit) || !slopes_measure(machine, &slopes) ||
        !is_undisturbed(machine, limit))
        return false;
    uint64_t length = state->time - start;
    struct proof proof = {.machine = machine, .cell_count = REG_PRIVATE};
    for (unsigned slot = 0; slot < REG_PRIVATE; slot++)
        proof.cells[slot].place = slot;
    for (const struct slope *slope = slopes.list; slope < slopes.list + slopes.count; slope++)
        cell_of(&proof, slope->place)->start.line.slope = slope->step;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        proof.laps = (limit.time - state->time) / length;
        if (proof.laps < FEWEST_LAPS)
            return false;
        run_lap(&proof, length);
        if (proof.has_failed)
            return false;
        if (!weaken(&proof))
            return do_stores_stay_clear(&proof, kept);
    }
    return false;
}
