// For the kernels: handing a group over to its translations.
#ifndef SIM_LANES_OUTING_H
#define SIM_LANES_OUTING_H

#include "sim/lanes/access.h"
#include "sim/native/native.h"

enum { USES_TRANSLATIONS = VECTOR_BYTES == 64, SHORTEST_OUTING = 48 };

static lane_set access_for_outing(struct lanes *lanes, const struct op *op,
                                  struct native_trip *trip) {
    struct outing *outing = &lanes->outing;
    struct group group = {.set = outing->set, .uniform = (uint64_t)1 << REG_ZERO};
    // clang-format off
    switch (op->kind) {
#define X(name, bytes, is_signed) case OP_##name: outing->refused = group_access(lanes, &group, outing->mask, op, bytes, false, is_signed); break;
    LOAD_OPERATIONS(X)
#undef X
#define X(name, bytes) case OP_##name: outing->refused = group_access(lanes, &group, outing->mask, op, bytes, true, false); break;
    STORE_OPERATIONS(X)
#undef X
    default: g_assert_not_reached();
    }
    // clang-format on
    outing->shape = op_access_shape(op);
    trip->time_left += group.time_left;
    trip->cycles_left += group.cycles_left;
    outing->time_reserved -= group.time_granted;
    outing->cycles_reserved -= group.cycles_granted;
    return outing->refused;
}

// Gives the place at which it has stopped, with its mark.
ALWAYS_INLINE uint32_t run_outing(struct lanes *lanes, struct group *group, const struct row *mask,
                                  uint32_t place, uint32_t join_place) {
    struct native_trip *trip = native_trip(lanes->machine->native_in_lanes);
    trip->time_left = group->time_left;
    trip->cycles_left = group->cycles_left;
    lanes->outing = (struct outing){.set = group->set,
                                    .idle = mask ? ~group->set : 0,
                                    .leader = &lanes->rows[0].lane[first_lane(group->set)],
                                    .join_place = join_place,
                                    .access = access_for_outing,
                                    .mask = mask};
    place = native_run(lanes->machine->native_in_lanes, place);
    group->time_left = (int32_t)trip->time_left;
    group->cycles_left = (int32_t)trip->cycles_left;
    group->time_granted -= lanes->outing.time_reserved;
    group->cycles_granted -= lanes->outing.cycles_reserved;
    group->uniform = (uint64_t)1 << REG_ZERO;
    return place;
}

#endif
