// A machine as the list of words in which it differs from another.
#ifndef SIM_CHANGES_H
#define SIM_CHANGES_H

#include "sim/machine.h"

// In no particular order.
struct changes {
    struct change *list;
    uint32_t count, capacity;
};

static inline void changes_add(struct changes *changes, uint32_t place, uint32_t value) {
    if (G_UNLIKELY(changes->count == changes->capacity)) {
        changes->capacity = 2 * changes->capacity + 64;
        changes->list = g_renew(struct change, changes->list, changes->capacity);
    }
    changes->list[changes->count++] = (struct change){place, value};
}

// Adds those among the places from `first` to before `end`.
void changes_add_range(struct changes *changes, const uint32_t *words, const uint32_t *other,
                       uint32_t first, uint32_t end);

void machine_apply(struct machine *machine, const struct change *list, uint32_t count);

// For the next two, the machines must have been alike at their inner checkpoints; or `other`, since
// its own, has passed through the state of `machine` at its one.

// Replaces `changes` with what turns `other` into `machine`.
void machine_changes(const struct machine *machine, const struct machine *other,
                     struct changes *changes);
// Whether the registers and memory are alike. `machine` may stand for a lane.
bool machine_has_data_of(const struct machine *machine, const struct machine *other);

#endif
