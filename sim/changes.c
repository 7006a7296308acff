#include "sim/changes.h"

// Nearly all words are alike, so they are first compared a block at a time.
enum { BLOCK_WORDS = 8 };

static inline bool block_differs(const uint32_t *a, const uint32_t *b) {
    uint32_t difference = 0;
    for (unsigned i = 0; i < BLOCK_WORDS; i++)
        difference |= a[i] ^ b[i];
    return difference != 0;
}

void changes_add_range(struct changes *changes, const uint32_t *words, const uint32_t *other,
                       uint32_t first, uint32_t end) {
    for (uint32_t block = first; block < end; block += BLOCK_WORDS) {
        if (end - block >= BLOCK_WORDS && !block_differs(&words[block], &other[block]))
            continue;
        for (uint32_t place = block; place < MIN(block + BLOCK_WORDS, end); place++)
            if (words[place] != other[place])
                changes_add(changes, place, words[place]);
    }
}

void machine_apply(struct machine *machine, const struct change *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        machine_put(machine, list[i].place, list[i].value);
}

void machine_changes(const struct machine *machine, const struct machine *other,
                     struct changes *changes) {
    const struct checkpoint *own = &machine->checkpoints[CHECKPOINT_INNER];
    const struct checkpoint *others = &other->checkpoints[CHECKPOINT_INNER];
    changes->count = 0;
    changes_add_range(changes, machine->words, other->words, 0, machine->system->state_words);
    for (uint32_t i = 0; i < own->count; i++) {
        uint32_t first = own->lines[i].first_place;
        changes_add_range(changes, machine->words, other->words, first, first + LINE_WORDS);
    }
    for (uint32_t i = 0; i < others->count; i++) {
        uint32_t first = others->lines[i].first_place;
        if (machine->lines[first / LINE_WORDS] & LINE_UNSAVED_INNER)
            changes_add_range(changes, machine->words, other->words, first, first + LINE_WORDS);
    }
}

static bool lines_are_alike(const struct machine *machine, const struct machine *other,
                            const struct checkpoint *changed) {
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t first = changed->lines[i].first_place;
        for (uint32_t place = first; place < first + LINE_WORDS; place++)
            if (machine_get(machine, place) != other->words[place])
                return false;
    }
    return true;
}

static bool rows_are_alike(const struct overlay *overlay, const struct machine *other) {
    for (uint32_t row = 1; overlay && row <= overlay->count; row++)
        if (overlay->rows[row].lane[overlay->lane] != other->words[overlay->places[row]])
            return false;
    return true;
}

bool machine_has_data_of(const struct machine *machine, const struct machine *other) {
    return memcmp(machine->state->registers, other->state->registers,
                  REG_INTERRUPT_LINES * sizeof(uint32_t)) == 0 &&
           rows_are_alike(machine->overlay, other) &&
           lines_are_alike(machine, other, &machine->checkpoints[CHECKPOINT_INNER]) &&
           lines_are_alike(machine, other, &other->checkpoints[CHECKPOINT_INNER]);
}
