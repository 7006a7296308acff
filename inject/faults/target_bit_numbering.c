#include "inject/faults/target_bit_numbering.h"

#include "base/compare.h"
#include "base/permutation.h"
#include "sim/machine/codewords.h"

// Consecutive slots with the same bits.
struct slot_range {
    uint64_t first_number, end_number;
    uint32_t first_slot, end_slot;
    uint32_t bits;
};

static void add_words(struct bit_space *space, uint32_t slot, uint32_t words, uint32_t bits) {
    GArray *ranges = space->ranges;
    if (!bits)
        return;
    const struct slot_range *last =
        ranges->len ? &g_array_index(ranges, struct slot_range, ranges->len - 1) : NULL;
    if (!last || last->end_slot != slot || last->bits != bits)
        g_array_append_vals(
            ranges,
            &(struct slot_range){.first_number = space->size, .first_slot = slot, .bits = bits}, 1);
    space->size += (uint64_t)words * (unsigned)__builtin_popcount(bits);
    g_array_index(ranges, struct slot_range, ranges->len - 1).end_slot = slot + words;
    g_array_index(ranges, struct slot_range, ranges->len - 1).end_number = space->size;
}

// `offset` is 0 for the words themselves, or else gives their check bits.
static void add_slots(struct bit_space *space, const struct map *map, const struct targets *targets,
                      const struct model *model, uint32_t offset) {
    for (uint32_t slot = 0, words; slot < map->slot_count; slot += words) {
        words = targets_alike_from(targets, slot);
        add_words(space, offset + slot, words,
                  model_first_bits(model, targets_bits_of(targets, offset + slot)));
    }
}

struct bit_space *bit_space_new(const struct system *system, const struct targets *targets,
                                const struct model *model) {
    struct bit_space *space = OBJECT_NEW(bit_space);
    space->ranges = OWN_ARRAY(space, struct slot_range);
    if (model->effect == FORCE_SKIPS) {
        add_words(space, SLOT_PC, 1, 1);
        return space;
    }
    add_slots(space, &system->map, targets, model, 0);
    if (system->map.has_protection)
        add_slots(space, &system->map, targets, model, CHECK_BITS_SLOT);
    return space;
}

void bit_space_locate(const struct bit_space *space, uint64_t number, struct site *site) {
    const struct slot_range *range = (const struct slot_range *)space->ranges->data;
    range += PARTITION_POINT(i, 0, space->ranges->len, range[i].end_number <= number);
    unsigned per_word = (unsigned)__builtin_popcount(range->bits);
    uint64_t offset = number - range->first_number;
    site->slot = range->first_slot + (uint32_t)(offset / per_word);
    site->first_bit = (uint8_t)nth_set_bit(range->bits, (unsigned)(offset % per_word));
    site->bits = (uint8_t)__builtin_ctzll(~((uint64_t)range->bits >> site->first_bit));
}
