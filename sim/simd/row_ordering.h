// Chooses the words of memory that get ordered rows, in which translated code can gather: the
// array that the lanes index in different ways. This affects speed, and never a result.
#ifndef SIM_SIMD_ROW_ORDERING_H
#define SIM_SIMD_ROW_ORDERING_H

#include "sim/jit/vector/warp.h"
#include "sim/simd/lane_memory.h"

struct row_ordering {
    // The candidate, which outlives a group of lanes. It is chosen by a majority vote of accesses.
    uint32_t first_line, last_line, votes;
    uint32_t scattered_lanes; // Served one by one since the rows were last ordered.
};

// Notes the warp's scattered accesses, and orders the rows once those have cost as much.
void row_ordering_note(struct row_ordering *ordering, struct overlay *overlay,
                       const struct warp *warp);

#endif
