// Faulty machines that wait for their turn. Each is a "strand": the words in which it differs from
// the golden run at the time of its bucket. Strands that are alike are kept once.
#ifndef INJECT_ENGINE_CALENDAR_H
#define INJECT_ENGINE_CALENDAR_H

#include "sim/changes.h"

struct strand {
    uint32_t fault;        // Its number in the chunk.
    uint32_t first, count; // Among the bucket's changes.
    uint32_t pc_offset;    // From the golden run's PC.
    uint32_t hash;
};

struct bucket {
    uint64_t time;
    struct strand *strands;
    uint32_t count, capacity;
    struct changes changes;
    uint32_t *slots; // A hash table of strands, counted from 1.
    uint32_t slot_count;
};

struct calendar *calendar_new(const struct map *map, bool merges);
void calendar_free(struct calendar *calendar);

// Makes it if there is none.
struct bucket *calendar_bucket(struct calendar *calendar, uint64_t time);
// NEVER when it is empty.
uint64_t calendar_first_time(const struct calendar *calendar);
// The bucket must be one of the calendar's. It is forgotten, with its strands.
void calendar_drop(struct calendar *calendar, struct bucket *bucket);
// What the strands take up.
size_t calendar_bytes(const struct calendar *calendar);

// Gives the fault whose strand it is from now on: `fault`, or an earlier one that is alike.
uint32_t calendar_add(struct calendar *calendar, struct bucket *bucket, uint32_t fault,
                      uint32_t pc_offset, const struct change *list, uint32_t count);

static inline const struct change *strand_changes(const struct bucket *bucket,
                                                  const struct strand *strand) {
    return &bucket->changes.list[strand->first];
}

#endif
