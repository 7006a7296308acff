// Faults in a memory or a cache that has parity or an ECC.
//
// A word there always holds what the program would read, and its check bits are implied. Only a
// word that a fault strikes gets a codeword in the machine's state, with the bits that its cells
// really hold. Forces act on that. A read decodes it and a write encodes it, and it is dropped as
// soon as it can make no more difference.
//
// While a machine has any, only the reference step may access their words. The interpreter sees to
// that, but the other executors must not be given such a machine.
#ifndef SIM_MACHINE_CODEWORDS_H
#define SIM_MACHINE_CODEWORDS_H

#include "sim/machine/machine.h"

// It is all zeros while it is not in use.
struct codeword {
    uint32_t slot; // Of the word itself.
    uint32_t data, check;
    uint32_t unused;
    uint64_t next_scrub; // A cycle, or NEVER.
};

enum { CODEWORD_WORDS = sizeof(struct codeword) / sizeof(uint32_t) };

// Faults name the check bits of a word by its slot plus this. No machine has such a slot.
enum { CHECK_BITS_SLOT = 1 << 30 };

static inline bool slot_is_check_bits(uint32_t slot) {
    return slot >= CHECK_BITS_SLOT;
}

// The slot of the word that those check bits belong to. Any other slot stays as it is.
static inline uint32_t slot_of_data(uint32_t slot) {
    return slot % CHECK_BITS_SLOT;
}

static inline bool machine_has_codewords(const struct machine *machine) {
    return machine->state->flags & STATE_HAS_CODEWORDS;
}

static inline struct codeword *machine_codewords(const struct machine *machine) {
    return state_part(machine->state, machine->system->codewords_slot);
}

// NULL if that word has none.
static inline struct codeword *machine_codeword_of(const struct machine *machine, uint32_t slot) {
    struct codeword *codewords = machine_codewords(machine);
    for (unsigned i = 0; slot && i < machine->system->codeword_count; i++)
        if (codewords[i].slot == slot)
            return &codewords[i];
    return NULL;
}

// The first cycle from `now` on at which the scrubber reads that word, or NEVER.
uint64_t word_next_scrub(const struct map *map, uint32_t slot, uint64_t now);

// Gives a protected word a codeword unless it has one. Returns the slot of the codeword's data, or
// of its check bits if `slot` names those.
uint32_t codeword_open(struct machine *machine, uint32_t slot);

// These take any slot, and may end the run. The first comes before a read.
void codeword_decode(struct machine *machine, uint32_t slot);
void codeword_write(struct machine *machine, uint32_t slot, uint32_t bits, uint32_t value);

// Has the scrubber read the words that are due.
void codewords_scrub(struct machine *machine);
// The first moment at which that must be called, or `limit` if that is earlier.
struct limit codewords_next_scrub(const struct machine *machine, struct limit limit);

// Drops the codewords that can make no more difference.
void codewords_close(struct machine *machine);

#endif
