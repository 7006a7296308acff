// The lane interpreter: up to 64 variations of one machine, run together in the host's vectors.
//
//     lanes_begin(lanes);
//     lanes_add(lanes, changes, count);          // For each variation.
//     lane_set stopped = lanes_run(lanes, limit);
//     lanes_changes(lanes, stopped, other, lists);
#ifndef SIM_LANES_LANES_H
#define SIM_LANES_LANES_H

#include "sim/changes.h"

typedef uint64_t lane_set;

#define FOR_EACH_LANE(lane, set)                                               \
    for (lane_set lane##_rest = (set), lane = 0;                               \
         lane##_rest && (lane = (lane_set)__builtin_ctzll(lane##_rest), true); \
         lane##_rest &= lane##_rest - 1)

enum vector_width { VECTORS_BASELINE, VECTORS_AVX2, VECTORS_AVX512, VECTOR_WIDTH_COUNT };

extern const char *const vector_width_names[VECTOR_WIDTH_COUNT + 1];
bool vector_width_is_supported(enum vector_width width);
enum vector_width vector_width_best(void);

// How lanes leave before the limit. Neither function may run the machine.
struct lane_owner {
    // The lane's run has ended, and `machine` stands for it during the call.
    void (*ended)(struct lane_owner *owner, unsigned lane, struct machine *machine);
    // The lane has too little company to be worth its place. Its changes are against the machine.
    void (*evicted)(struct lane_owner *owner, unsigned lane, const struct changes *changes);
};

struct lanes *lanes_new(struct machine *machine, enum vector_width width, struct lane_owner *owner);
void lanes_free(struct lanes *lanes);

// From here to the last call below, the machine is the lanes' and stays as it is.
void lanes_begin(struct lanes *lanes);
// Lanes are numbered from 0 as they are added.
void lanes_add(struct lanes *lanes, const struct change *list, uint32_t count);
// Gives the lanes that reached the limit.
lane_set lanes_run(struct lanes *lanes, struct limit limit);
// As machine_changes, for each lane of the set.
void lanes_changes(struct lanes *lanes, lane_set set, const struct machine *other,
                   struct changes lists[LANE_COUNT]);

#endif
