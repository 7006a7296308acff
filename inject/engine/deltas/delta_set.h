// A list of faulty machines at one instruction count. Each is a state delta: the words in which it
// differs from the golden run at that time.
#ifndef INJECT_ENGINE_DELTAS_DELTA_SET_H
#define INJECT_ENGINE_DELTAS_DELTA_SET_H

#include "sim/machine/state_diff.h"

struct state_delta {
    uint32_t fault;        // Its index in the chunk.
    uint32_t first, count; // Its part of the set's changes.
    int32_t time_shift;    // Is added to its instruction count when it next runs.
    uint32_t key;          // For whoever hashes or sorts the set.
};

// All zeros is an empty set.
struct delta_set {
    uint64_t time;
    struct state_delta *deltas;
    uint32_t count, capacity;
    struct changes changes;
    bool has_codewords; // Its machines must then run alone; see sim/machine/codewords.h.
};

// Frees its arrays.
void delta_set_clear(struct delta_set *set);

// Keeps its arrays for reuse.
static inline void delta_set_empty(struct delta_set *set) {
    set->count = set->changes.count = 0;
}

void delta_set_add(struct delta_set *set, uint32_t fault, uint32_t key, const struct change *list,
                   uint32_t count);

static inline const struct change *delta_changes(const struct delta_set *set,
                                                 const struct state_delta *delta) {
    return &set->changes.list[delta->first];
}

// A set of some of its state deltas, which shares its arrays. Nothing may be added to it.
static inline struct delta_set delta_set_part(const struct delta_set *set, uint32_t first,
                                              uint32_t count) {
    return (struct delta_set){set->time, &set->deltas[first], count,
                              count,     set->changes,        set->has_codewords};
}

// Sorts by the lowest `bits` of the keys, and keeps the order of equal ones. `spare` has room for
// as many state deltas.
void state_deltas_sort(struct state_delta *deltas, struct state_delta *spare, uint32_t count,
                       unsigned bits);

#endif
