#include "sim/changes.h"

// Nearly all words are alike, so they are first compared a block at a time.
enum { BLOCK_WORDS = 16 };

typedef uint64_t piece __attribute__((vector_size(16), aligned(4), may_alias));

static inline bool block_differs(const uint32_t *a, const uint32_t *b) {
    const piece *x = (const piece *)a;
    const piece *y = (const piece *)b;
    piece difference = (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]);
    return difference[0] | difference[1];
}

// Every word is written and only some are kept, as a branch would be mispredicted.
void changes_add_range(struct changes *changes, const uint32_t *words, const uint32_t *other,
                       uint32_t first, uint32_t end) {
    changes_reserve(changes, changes->count + (end - first));
    struct change *next = &changes->list[changes->count];
    for (uint32_t block = first; block < end; block += BLOCK_WORDS) {
        if (end - block >= BLOCK_WORDS && !block_differs(&words[block], &other[block]))
            continue;
        for (uint32_t place = block; place < MIN(block + BLOCK_WORDS, end); place++) {
            *next = (struct change){place, words[place]};
            next += words[place] != other[place];
        }
    }
    changes->count = (uint32_t)(next - changes->list);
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
