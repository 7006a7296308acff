// The proof follows each word's slope through one lap. If the lap, begun with k times the slopes
// added, takes the same way and ends with k times the slopes added, induction does the rest.
#include "sim/laps/slopes.h"

#include "sim/laps/line.h"
#include "sim/pins.h"
#include "sim/plain.h"

//
// A general register that the lap writes before it reads needs no slope: it is "scratch". It may
// hold "data", which follows no line, as long as nothing comes of that but more data in registers.
enum { STEEPEST_COUNTER = 1 << 16, MOST_STEEP_REGISTERS = 2 };

static uint32_t slope_of(const struct slopes *slopes, uint32_t place) {
    for (unsigned i = 0; i < slopes->count; i++)
        if (slopes->list[i].place == place)
            return slopes->list[i].step;
    return 0;
}

// False when there is no room.
static bool set_slope(struct slopes *slopes, uint32_t place, uint32_t step) {
    for (unsigned i = 0; i < slopes->count; i++)
        if (slopes->list[i].place == place)
            slopes->list[i] = slopes->list[--slopes->count];
    if (step == 0 || place == REG_DISCARD)
        return true;
    if (slopes->count == SLOPE_LIMIT)
        return false;
    slopes->list[slopes->count++] = (struct slope){place, step};
    return true;
}

static bool are_equal(const struct slopes *a, const struct slopes *b) {
    for (unsigned i = 0; i < a->count; i++)
        if (slope_of(b, a->list[i].place) != a->list[i].step)
            return false;
    return a->count == b->count;
}

static bool measure_words(struct slopes *slopes, const uint32_t *now, const uint32_t *before,
                          uint32_t first_place, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (now[i] != before[i] && !set_slope(slopes, first_place + i, now[i] - before[i]))
            return false;
    return true;
}

static bool are_alike(const uint32_t *a, const uint32_t *b, size_t first_byte, size_t end_byte) {
    return memcmp((const char *)a + first_byte, (const char *)b + first_byte,
                  end_byte - first_byte) == 0;
}

bool slopes_measure(const struct machine *machine, struct slopes *slopes) {
    const struct checkpoint *start = &machine->checkpoints[CHECKPOINT_LAP];
    const uint32_t *words = machine->words;
    slopes->count = 0;
    if (start->has_overflowed ||
        !are_alike(words, start->state, REG_ZERO * sizeof *words, offsetof(struct state, time)) ||
        !are_alike(words, start->state, offsetof(struct state, next_event),
                   machine->system->state_words * sizeof *words))
        return false;
    for (const struct saved_line *line = start->lines; line < start->lines + start->count; line++)
        if (!measure_words(slopes, &words[line->first_place], line->words, line->first_place,
                           LINE_WORDS))
            return false;
    return measure_words(slopes, words, start->state, 0, REG_ZERO);
}

bool slopes_are_gentle(const struct slopes *slopes) {
    unsigned steep = 0;
    for (const struct slope *slope = slopes->list; slope < slopes->list + slopes->count; slope++)
        if (slope->step + STEEPEST_COUNTER > 2 * STEEPEST_COUNTER &&
            (slope->place >= REG_GENERAL_COUNT || ++steep > MOST_STEEP_REGISTERS))
            return false;
    return true;
}

struct proof {
    struct watcher watcher; // First, so that it leads to the rest.
    struct machine *machine;
    struct slopes slopes;
    uint64_t laps;                // That may follow. 0 once the proof has failed.
    bool is_followed;             // The instruction's use of words with slopes is accounted for.
    uint32_t used, scratch, data; // A bit for each general register.
};

static uint32_t bit_of(uint32_t place) {
    return place < REG_GENERAL_COUNT ? 1U << place : 0;
}

static bool holds_data(const struct proof *proof, uint32_t place) {
    return proof->data & bit_of(place);
}

// Entering an exception is not followed, and always writes a private register.
static void watch(struct watcher *watcher, enum access_kind kind, uint32_t place, uint32_t bits) {
    struct proof *proof = (struct proof *)watcher;
    bool writes_private = kind == ACCESS_WRITE && place >= REG_PRIVATE && place < MAP_FIRST_PLACE;
    if (kind == ACCESS_WRITE && bits == UINT32_MAX) {
        set_slope(&proof->slopes, place, 0);
        proof->data &= ~bit_of(place);
        proof->scratch |= bit_of(place) & ~proof->used;
    }
    proof->used |= bit_of(place);
    bool is_allowed = proof->is_followed && kind == ACCESS_READ && place != REG_FLAGS;
    bool varies = slope_of(&proof->slopes, place) || holds_data(proof, place);
    if ((varies && !is_allowed) || (proof->is_followed && writes_private))
        proof->laps = 0;
}

static struct line line_of(const struct proof *proof, uint32_t place, uint32_t offset) {
    return (struct line){machine_get(proof->machine, place) + offset,
                         slope_of(&proof->slopes, place)};
}

// What an instruction does to slopes. It is not followed if `place` is NO_PLACE.
struct effect {
    uint32_t place, slope;
    bool is_data;
};

static const struct effect unfollowed = {.place = NO_PLACE};

static struct effect follow_value(struct proof *proof, const struct op *op, struct line result) {
    if (op->flags & OP_RECORD)
        keep_order(&proof->laps, result, (struct line){0}, true);
    return (struct effect){op->d, result.slope, false};
}

static struct effect follow_comparison(struct proof *proof, const struct op *op, uint32_t offset,
                                       bool is_signed) {
    keep_order(&proof->laps, line_of(proof, op->a, 0), line_of(proof, op->b, offset), is_signed);
    return (struct effect){.place = REG_DISCARD};
}

static struct effect follow_word_access(struct proof *proof, const struct op *op, struct line a,
                                        struct line b) {
    bool is_store = op->kind == OP_STORE_32;
    struct plain plain = plain_find(proof->machine, a.value + b.value + op->imm, 4, is_store);
    if (a.slope || b.slope || (is_store && holds_data(proof, op->d)) || !plain.place ||
        plain.high_place || (op->flags & OP_UPDATE))
        return unfollowed;
    return is_store ? (struct effect){plain.place, slope_of(&proof->slopes, op->d), false}
                    : (struct effect){op->d, slope_of(&proof->slopes, plain.place), false};
}

static bool is_always_zero(const struct proof *proof, uint32_t slot, uint32_t bits) {
    struct line line = line_of(proof, slot, 0);
    return !(line.value | line.slope | bits) && !holds_data(proof, slot);
}

static struct effect follow_data(const struct proof *proof, const struct op *op) {
    if (!op_is_value(op) || op->flags || (!bit_of(op->d) && op->d != REG_DISCARD))
        return unfollowed;
    bool varies = slope_of(&proof->slopes, op->a) || slope_of(&proof->slopes, op->b) ||
                  holds_data(proof, op->a) || holds_data(proof, op->b);
    bool is_masked = op->kind == OP_AND &&
                     (is_always_zero(proof, op->a, 0) || is_always_zero(proof, op->b, op->imm));
    return (struct effect){op->d, 0, varies && !is_masked};
}

static struct effect follow(struct proof *proof, const struct op *op) {
    if (holds_data(proof, op->a) || holds_data(proof, op->b))
        return follow_data(proof, op);
    struct line a = line_of(proof, op->a, 0);
    struct line b = line_of(proof, op->b, 0);
    bool is_move = op->imm == 0 && (op->b == op->a || op->b == REG_ZERO);
    // clang-format off
    switch (op->kind) {
    case OP_ADD: return follow_value(proof, op, (struct line){a.value + b.value + op->imm, a.slope + b.slope});
    case OP_SUBTRACT: return follow_value(proof, op, (struct line){a.value - b.value, a.slope - b.slope});
    case OP_OR: return is_move ? follow_value(proof, op, a) : follow_data(proof, op);
    case OP_LOAD_32: case OP_STORE_32: return follow_word_access(proof, op, a, b);
    case OP_COMPARE_SIGNED: case OP_SET_LESS: case OP_SET_NOT_LESS:
        return follow_comparison(proof, op, op->imm, true);
    case OP_COMPARE_UNSIGNED: case OP_SET_BELOW: case OP_SET_NOT_BELOW: case OP_SET_EQUAL: case OP_SET_UNEQUAL:
        return follow_comparison(proof, op, op->imm, false);
    case OP_BRANCH_LESS: case OP_BRANCH_NOT_LESS:
        return follow_comparison(proof, op, 0, true);
    case OP_BRANCH_BELOW: case OP_BRANCH_NOT_BELOW: case OP_BRANCH_EQUAL: case OP_BRANCH_UNEQUAL:
        return follow_comparison(proof, op, 0, false);
    case OP_COUNT_DOWN:
        keep_order(&proof->laps, a, (struct line){1, 0}, false);
        return (struct effect){op->a, a.slope, false};
    default: return follow_data(proof, op);
    }
    // clang-format on
}

const struct op *lap_operation(struct machine *machine) {
    uint32_t place = plain_find(machine, machine->state->pc, 4, false).place;
    bool is_plain = place && !(machine->state->pc & ~machine->system->map.address_mask) &&
                    machine_has_decoded(machine, place);
    return is_plain ? &machine->ops[place] : NULL;
}

// Pins put their bits back unseen.
static bool is_a_slope_held(const struct proof *proof) {
    const struct pin *pins = machine_pins(proof->machine);
    for (unsigned i = 0; i < proof->machine->system->pins.count; i++)
        if (pins[i].is_holding &&
            (slope_of(&proof->slopes, pins[i].place) || holds_data(proof, pins[i].place)))
            return true;
    return false;
}

static void follow_step(struct proof *proof) {
    const struct op *op = lap_operation(proof->machine);
    struct effect effect = op && !(op->flags & OP_INDIRECT) ? follow(proof, op) : unfollowed;
    proof->is_followed = effect.place != NO_PLACE;
    machine_step(proof->machine);
    proof->data |= effect.is_data ? bit_of(effect.place) : 0;
    if ((proof->is_followed && !set_slope(&proof->slopes, effect.place, effect.slope)) ||
        is_a_slope_held(proof))
        proof->laps = 0;
}

static void drop_registers(struct slopes *slopes, uint32_t registers) {
    for (; registers; registers &= registers - 1)
        set_slope(slopes, (uint32_t)__builtin_ctz(registers), 0);
}

uint64_t slopes_prove(struct machine *machine, struct slopes *slopes, uint64_t instructions,
                      struct limit limit) {
    struct proof proof = {
        .watcher.access = watch, .machine = machine, .slopes = *slopes, .laps = UINT64_MAX};
    struct watcher *owners = machine->watcher;
    uint64_t clock_reads = machine->clock_reads;
    machine_save(machine, CHECKPOINT_LAP);
    machine->watcher = &proof.watcher;
    for (uint64_t i = 0; i < instructions && proof.laps; i++) {
        follow_step(&proof);
        if (!machine_may_go_on(machine, limit))
            proof.laps = 0;
    }
    machine->watcher = owners;
    struct slopes measured;
    if (!proof.laps || (proof.data & ~proof.scratch) || machine->clock_reads != clock_reads ||
        !slopes_measure(machine, &measured))
        return 0;
    drop_registers(slopes, proof.scratch);
    drop_registers(&measured, proof.scratch);
    drop_registers(&proof.slopes, proof.scratch);
    return are_equal(&measured, slopes) && are_equal(&proof.slopes, slopes) ? proof.laps : 0;
}
