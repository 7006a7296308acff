// One word of each of many machines, which the lane interpreter and the vector JIT run together.
#ifndef SIM_MEMORY_LANE_ROW_H
#define SIM_MEMORY_LANE_ROW_H

#include <stdbool.h>
#include <stdint.h>

enum { LANE_COUNT = 64 };

typedef uint64_t lane_set; // A bit for each lane.

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here.
#define FOR_EACH_LANE(lane, set)                                               \
    for (lane_set lane##_rest = (set), lane = 0;                               \
         lane##_rest && (lane = (lane_set)__builtin_ctzll(lane##_rest), true); \
         lane##_rest &= lane##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

struct row {
    _Alignas(64) uint32_t lane[LANE_COUNT];
};

// The words of memory whose rows are the first ones, in the same order.
struct ordered_rows {
    uint32_t first_slot, count;
};

#endif
