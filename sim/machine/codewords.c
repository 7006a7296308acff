#include "sim/machine/codewords.h"

#include "sim/machine/fault_force.h"

#define FOR_EACH_CODEWORD(codeword, machine)                                          \
    for (struct codeword * (codeword) = machine_codewords(machine);                   \
         (codeword) < machine_codewords(machine) + (machine)->system->codeword_count; \
         (codeword)++)                                                                \
        if ((codeword)->slot)

static struct protected_word word_of(const struct machine *machine,
                                     const struct codeword *codeword) {
    return map_protected_word(&machine->system->map, codeword->slot);
}

static uint32_t slot_in_state(const struct machine *machine, const uint32_t *word) {
    return (uint32_t)(word - (const uint32_t *)machine->state);
}

static void encode(const struct machine *machine, struct codeword *codeword) {
    codeword->data = machine_get(machine, codeword->slot);
    codeword->check = ecc_encode(word_of(machine, codeword).protection.code, codeword->data);
}

uint64_t word_next_scrub(const struct map *map, uint32_t slot, uint64_t now) {
    struct protected_word word = map_protected_word(map, slot);
    return protection_next_scrub(word.protection, word.index, word.words, now);
}

uint32_t codeword_open(struct machine *machine, uint32_t slot) {
    struct codeword *codeword = machine_codeword_of(machine, slot_of_data(slot));
    if (!codeword) {
        for (codeword = machine_codewords(machine); codeword->slot;)
            codeword++;
        codeword->slot = slot_of_data(slot);
        codeword->next_scrub =
            word_next_scrub(&machine->system->map, codeword->slot, machine->state->cycles);
        encode(machine, codeword);
        machine->state->flags |= STATE_HAS_CODEWORDS;
    }
    return slot_in_state(machine, slot_is_check_bits(slot) ? &codeword->check : &codeword->data);
}

// Returns how many forces act on the codeword, and gives the last.
static unsigned find_forces(const struct machine *machine, const struct codeword *codeword,
                            struct force **last) {
    unsigned count = 0;
    for (unsigned i = 0; i < machine->system->forces.count; i++) {
        struct force *force = &machine_forces(machine)[i];
        if (force->slot - slot_in_state(machine, &codeword->slot) < CODEWORD_WORDS) {
            *last = force;
            count++;
        }
    }
    return count;
}

// The outputs are read after the program has ended, and an error in one is still a detection.
static void report_error(struct machine *machine, uint32_t slot, enum ecc_code code) {
    struct state *state = machine->state;
    if (state->end != RUNNING && state->end != END_EXIT && state->end != END_UNTIL)
        return;
    state->end = END_BAD_WORD;
    state->end_detail = code;
    machine->crash = (struct crash){.pc = state->pc, .bad_slot = slot};
}

// A read-only memory cannot be repaired. That matters only while more bits of the word may go
// wrong, as each read gives the same result otherwise.
static void write_back(struct machine *machine, struct codeword *codeword) {
    struct force *force;
    bool is_writable = word_of(machine, codeword).is_writable;
    if (!is_writable && find_forces(machine, codeword, &force))
        return;
    machine->state->flags |= is_writable ? 0 : STATE_HAS_BAD_CELL;
    encode(machine, codeword);
    forces_hold(machine);
}

void codeword_decode(struct machine *machine, uint32_t slot) {
    struct codeword *codeword = machine_codeword_of(machine, slot);
    if (!codeword || machine->only_peeks)
        return;
    struct protected_word word = word_of(machine, codeword);
    enum ecc_code code = word.protection.code;
    uint32_t data = codeword->data;
    enum ecc_finding finding = ecc_decode(code, &data, codeword->check);
    // A tag is shorter than a word, so a syndrome may point to a bit that it lacks.
    if (finding == ECC_UNCORRECTABLE || (data & ~word.bits)) {
        report_error(machine, slot, code);
        return;
    }
    if (data != machine_get(machine, slot)) {
        machine_put(machine, slot, data);
        machine->has_decoded_wrong = true;
    }
    if (finding == ECC_CORRECTED) {
        machine->state->flags |= STATE_ECC_CORRECTED;
        write_back(machine, codeword);
    }
}

// The check bits cover the whole word, so writing a part of it reads the rest.
void codeword_write(struct machine *machine, uint32_t slot, uint32_t bits, uint32_t value) {
    struct codeword *codeword = machine_codeword_of(machine, slot);
    if (codeword && bits != word_of(machine, codeword).bits)
        codeword_decode(machine, slot);
    machine_put(machine, slot, merge_bits(machine_get(machine, slot), bits, value));
    if (codeword)
        encode(machine, codeword);
}

void codewords_scrub(struct machine *machine) {
    uint64_t now = machine->state->cycles;
    FOR_EACH_CODEWORD (codeword, machine) {
        if (now >= codeword->next_scrub) {
            codeword_decode(machine, codeword->slot);
            codeword->next_scrub = word_next_scrub(&machine->system->map, codeword->slot, now + 1);
        }
    }
}

struct limit codewords_next_scrub(const struct machine *machine, struct limit limit) {
    FOR_EACH_CODEWORD (codeword, machine)
        limit.cycles = MIN(limit.cycles, codeword->next_scrub);
    return limit;
}

// An ECC corrects one stuck bit at every read, and only the first correction is recorded.
static bool is_masked_for_good(const struct machine *machine, const struct codeword *codeword,
                               const struct force *force) {
    return word_of(machine, codeword).protection.code == ECC_SECDED &&
           (machine->state->flags & STATE_ECC_CORRECTED) && force->is_holding &&
           force->duration == NEVER && !(force->bits & (force->bits - 1));
}

static bool close_if_settled(struct machine *machine, struct codeword *codeword) {
    struct codeword right = *codeword;
    struct force *force = NULL;
    unsigned forces = find_forces(machine, codeword, &force);
    if (forces > 1 || (forces && !is_masked_for_good(machine, codeword, force)))
        return false;
    encode(machine, &right);
    bool holds_check = force && force->slot == slot_in_state(machine, &codeword->check);
    uint32_t held = force ? force->bits : 0;
    if (((codeword->data ^ right.data) & ~(holds_check ? 0 : held)) ||
        ((codeword->check ^ right.check) & ~(holds_check ? held : 0)))
        return false;
    if (force) {
        *force = (struct force){0};
        machine->state->flags |= STATE_HAS_BAD_CELL;
    }
    *codeword = (struct codeword){0};
    return true;
}

void codewords_close(struct machine *machine) {
    bool are_all_closed = true;
    FOR_EACH_CODEWORD (codeword, machine)
        are_all_closed &= close_if_settled(machine, codeword);
    if (are_all_closed)
        machine->state->flags &= ~(uint32_t)STATE_HAS_CODEWORDS;
}
