// What the kernels, which are compiled once for each vector width, share with the rest.
#ifndef SIM_LANES_INTERNAL_H
#define SIM_LANES_INTERNAL_H

#include "sim/lanes/lanes.h"

struct kernel {
    // Until no lane is running.
    void (*run)(struct lanes *lanes);
    // Adds a change to each lane of the set whose word of the row is not `value`.
    void (*add_changes)(const struct row *row, uint32_t place, uint32_t value, lane_set set,
                        struct changes lists[LANE_COUNT]);
    void (*fill)(struct row *rows, const uint32_t *values, unsigned count);
};

extern const struct kernel kernel_baseline, kernel_avx2, kernel_avx512;

struct lanes {
    // A lane's shared registers and PC are here. The rest of its state is in `states`.
    struct row registers[REG_PRIVATE];
    struct row pc;
    // Signed. A lane needs attention when either runs out; its counters lag by what it has used.
    struct row time_left, cycles_left;
    struct row time_granted, cycles_granted;
    // Signed: how much longer the lane has taken here than it would have alone, in instructions.
    struct row debt;
    uint32_t *states;

    unsigned count;
    lane_set running;
    lane_set stopped; // At the limit. Lanes in neither set are free, and hold rubbish.
    struct limit limit;

    struct overlay overlay;
    struct machine *machine;
    const struct kernel *kernel;
    struct lane_owner *owner;
    struct changes evicted;
};

static inline lane_set lane_bit(lane_set lane) {
    return (lane_set)1 << lane;
}

static inline struct state *lane_state(const struct lanes *lanes, lane_set lane) {
    return (struct state *)&lanes->states[lane * lanes->machine->system->state_words];
}

// Makes the machine stand for the lane, apart from what is kept in rows.
static inline struct machine *lane_machine(struct lanes *lanes, lane_set lane) {
    lanes->overlay.lane = (unsigned)lane;
    lanes->machine->state = lane_state(lanes, lane);
    return lanes->machine;
}

// Each lane does one careful step.
void lanes_step(struct lanes *lanes, lane_set set);
// For lanes that have used what they were granted.
void lanes_attend(struct lanes *lanes, lane_set set);
void lanes_evict(struct lanes *lanes, lane_set set);

#endif
