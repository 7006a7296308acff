// For the kernels: choosing the lanes that run together, and charging them for it afterwards.
#ifndef SIM_LANES_GROUP_H
#define SIM_LANES_GROUP_H

#include "sim/lanes/vector.h"

// Costs, in instructions of the scalar interpreter. They steer speed and never a result.
enum {
    OPERATION_COST = VECTOR_COUNT / 2 + 1,
    REGROUPING_COST = 6 * VECTOR_COUNT,
    DEBT_LIMIT = 400,  // About what it costs to leave.
    THIN_GRANT = 128,  // How long a group that is too thin runs before its debt is looked at.
    ROW_LIMIT = 16384, // 4 MB. Past it, lanes have too little memory in common.
};

// Lanes at one PC.
struct group {
    lane_set set;
    uint32_t pc;
    uint32_t join_pc; // The next address at which other lanes wait.
    int32_t time_left, cycles_left;
    int32_t time_granted, cycles_granted; // These less those are what every lane has used.
};

// The deepest in the stack, then the earliest in the code: the likeliest to catch up with the rest.
ALWAYS_INLINE uint32_t choose_pc(const struct lanes *lanes) {
    const struct row *sp = &lanes->registers[lanes->machine->system->core->arch->stack_pointer];
    lane_set deepest = lanes_holding(sp, least_from(sp, lanes->running, 0)) & lanes->running;
    return least_from(&lanes->pc, deepest, 0);
}

ALWAYS_INLINE struct group choose_group(const struct lanes *lanes) {
    struct group group = {.pc = lanes->pc.lane[first_lane(lanes->running)], .join_pc = UINT32_MAX};
    group.set = lanes_holding(&lanes->pc, group.pc) & lanes->running;
    if (group.set != lanes->running) {
        group.pc = choose_pc(lanes);
        group.set = lanes_holding(&lanes->pc, group.pc) & lanes->running;
        uint32_t nearest = group.pc + least_from(&lanes->pc, lanes->running & ~group.set, group.pc);
        group.join_pc = nearest > group.pc ? nearest : UINT32_MAX;
    }
    group.time_left = (int32_t)least_from(&lanes->time_left, group.set, 0);
    group.cycles_left = (int32_t)least_from(&lanes->cycles_left, group.set, 0);
    if (__builtin_popcountll(group.set) <= OPERATION_COST)
        group.time_left = MIN(group.time_left, THIN_GRANT);
    group.time_granted = group.time_left;
    group.cycles_granted = group.cycles_left;
    return group;
}

// Some lanes were charged up to `most` cycles of their own, which the group must leave room for.
ALWAYS_INLINE void reserve_cycles(struct group *group, uint32_t most) {
    group->cycles_left -= (int32_t)most;
    group->cycles_granted -= (int32_t)most;
}

ALWAYS_INLINE void charge(struct lanes *lanes, const struct group *group) {
    int32_t time = group->time_granted - group->time_left;
    int32_t counted = MIN(time, 1 << 20);
    int32_t debt =
        (REGROUPING_COST + counted * OPERATION_COST) / __builtin_popcountll(group->set) - counted;
    FOR_EACH_VECTOR (v) {
        word mask = mask_of(group->set, v);
        word owed = vectors(&lanes->debt)[v] + (mask & (uint32_t)debt);
        vectors(&lanes->time_left)[v] -= mask & (uint32_t)time;
        vectors(&lanes->cycles_left)[v] -=
            mask & (uint32_t)(group->cycles_granted - group->cycles_left);
        vectors(&lanes->debt)[v] = owed & ~SHIFT_SIGNED(owed, 31);
    }
}

ALWAYS_INLINE lane_set lanes_used_up(const struct lanes *lanes) {
    lane_set set = 0;
    FOR_EACH_VECTOR (v) {
        word either = (vectors(&lanes->time_left)[v] - 1) | (vectors(&lanes->cycles_left)[v] - 1);
        set |= lanes_where(SHIFT_SIGNED(either, 31), v);
    }
    return set & lanes->running;
}

ALWAYS_INLINE lane_set lanes_in_debt(const struct lanes *lanes) {
    lane_set set = lanes->overlay.count > ROW_LIMIT ? lanes->running : 0;
    FOR_EACH_VECTOR (v)
        set |= lanes_where(LESS(broadcast(DEBT_LIMIT), vectors(&lanes->debt)[v]), v);
    return set & lanes->running;
}

#endif
