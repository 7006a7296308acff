// The registers of a board's devices, as words that faults can strike.
//
// A device works out its registers from its state and the time, so they are no words of the
// machine. Faults name each by a slot all the same, from a range that the state never reaches.
#ifndef SIM_MACHINE_DEVICE_WORDS_H
#define SIM_MACHINE_DEVICE_WORDS_H

#include "sim/machine/machine.h"

enum { DEVICE_WORD_LIMIT = 4096, DEVICE_FIRST_SLOT = MAP_FIRST_SLOT - DEVICE_WORD_LIMIT };

struct device_word {
    const struct device *device;
    const char *name; // Like "timer.control". It lasts as long as the board.
    unsigned number;  // Among the device's registers.
    uint32_t slot, bits;
    bool is_passive; // See struct device_register.
};

// Fills in `system->device_words`, device by device.
bool device_words_list(struct system *system, GError **error);

static inline bool slot_is_device_word(uint32_t slot) {
    return slot - DEVICE_FIRST_SLOT < DEVICE_WORD_LIMIT;
}

// NULL for any other slot.
static inline const struct device_word *device_word_in_slot(const struct system *system,
                                                            uint32_t slot) {
    return slot - DEVICE_FIRST_SLOT < system->device_words->len
               ? &g_array_index(system->device_words, struct device_word, slot - DEVICE_FIRST_SLOT)
               : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the variable.
#define FOR_EACH_DEVICE_WORD(word, system)                                                      \
    for (const struct device_word *word = device_word_in_slot(system, DEVICE_FIRST_SLOT); word; \
         word = device_word_in_slot(system, word->slot + 1))
// NOLINTEND(bugprone-macro-parentheses)

// These are as in struct device_storage. No cycle may be before one that the device has seen.
uint32_t device_word_peek(const struct machine *machine, const struct device_word *word,
                          uint64_t cycle);
void device_word_poke(struct machine *machine, const struct device_word *word, uint64_t cycle,
                      uint32_t value);
uint64_t device_word_next_change(const struct machine *machine, const struct device_word *word,
                                 uint64_t cycle, uint32_t bits);

// The device that a name begins with, alone or before a dot; or NULL. A symbol of the program wins.
const struct device *device_named_by(const struct system *system, const char *text);

// The words that such a name covers: `timer` or `timer.*`, `timer.control`, an array or an element.
struct device_selection {
    uint32_t first_slot, count;
};

bool device_words_select(const struct system *system, const char *text,
                         struct device_selection *selection, GError **error);

#endif
