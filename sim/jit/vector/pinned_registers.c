// Chooses the registers that stay in the host's vectors, by how often translated code names them.
#include "sim/jit/vector/vector.h"

// These affect speed, and never a result.
enum { FIRST_REVIEW = 16, REVIEW_GROWTH = 3, LEAST_GAIN = 16 };

void vector_count_uses(struct vector_jit *jit, slot_set slots) {
    slots &= ~slot_bit(REG_ZERO) & ~slot_bit(REG_DISCARD);
    for (; slots; slots &= slots - 1)
        jit->uses[__builtin_ctzll(slots)]++;
    jit->uses[REG_ZERO]++;
}

static unsigned most_used(const struct vector_jit *jit, const uint8_t *pinned) {
    unsigned best = REG_ZERO;
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        if (!pinned[slot] && jit->uses[slot] > (best == REG_ZERO ? 0 : jit->uses[best]))
            best = slot;
    return best;
}

// The entry of REG_ZERO in `uses` counts the operations.
bool vector_review_pins(struct vector_jit *jit) {
    uint32_t operations = jit->uses[REG_ZERO];
    if (operations < MAX(jit->next_review, FIRST_REVIEW))
        return false;
    jit->next_review = operations * REVIEW_GROWTH;
    unsigned count = vector_count(jit);
    bool has_masks = x86_has_masks(&jit->jit.code);
    uint8_t pinned[REG_PRIVATE] = {0};
    unsigned reg = TEMPORARY_END + (has_masks ? 0 : count);
    for (unsigned slot; reg + count <= (has_masks ? 32 : 16); reg += count)
        if ((slot = most_used(jit, pinned)) != REG_ZERO)
            pinned[slot] = (uint8_t)reg;
    int64_t gain = 0;
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        gain += ((pinned[slot] != 0) - (jit->pinned[slot] != 0)) * (int64_t)jit->uses[slot];
    if (gain * LEAST_GAIN < operations)
        return false;
    memcpy(jit->pinned, pinned, sizeof pinned);
    return true;
}

static void copy(struct vector_jit *jit, unsigned opcode, slot_set slots) {
    for (unsigned slot = 0; slot < REG_ZERO; slot++)
        if (jit->pinned[slot] && slots & slot_bit(slot))
            FOR_EACH_HOST_VECTOR (v, jit)
                x86_vector(&jit->jit.code, opcode, jit->pinned[slot] + v, 0, in_row(jit, slot, v));
}

void vector_spill(struct vector_jit *jit, slot_set slots) {
    copy(jit, VECTOR_STORE, slots);
}

void vector_reload(struct vector_jit *jit, slot_set slots) {
    copy(jit, VECTOR_MOVE, slots);
}
