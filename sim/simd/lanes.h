// The lane interpreter: up to 64 variations of one machine, run together in the host's vectors.
//
//     lanes_begin(lanes);
//     lanes_add(lanes, changes, count, 0);       // For each variation.
//     struct lane_exits exits = lanes_run(lanes, &request);
//     lanes_changes(lanes, lane);                // For each lane of `exits`.
#ifndef SIM_SIMD_LANES_H
#define SIM_SIMD_LANES_H

#include "sim/machine/state_diff.h"
#include "sim/simd/lane_memory.h"

enum vector_width { VECTORS_BASELINE, VECTORS_AVX2, VECTORS_AVX512, VECTOR_WIDTH_COUNT };

extern const char *const vector_width_names[VECTOR_WIDTH_COUNT + 1];
bool vector_width_is_supported(enum vector_width width);
enum vector_width vector_width_best(void);

struct lanes *lanes_new(struct machine *machine, enum vector_width width);
void lanes_free(struct lanes *lanes);

// From here to the end of lanes_run, nothing else may use the machine.
void lanes_begin(struct lanes *lanes);
// Lanes are numbered from 0 as they are added. `lead` is added to the time.
void lanes_add(struct lanes *lanes, const struct change *list, uint32_t count, int32_t lead);

enum { LONGEST_LANE_REQUEST = 1 << 20 };

struct lane_request {
    struct limit limit;
    // What lanes at the limit are compared with, as for machine_changes.
    const struct machine *other;
    uint32_t length; // The instructions up to the limit, or else the above. It affects only speed.
    // The lane's run has ended, and `machine` stands for it during the call, which must not run it.
    void (*ended)(void *context, unsigned lane, struct machine *machine);
    // Optional. The lane has met the same bus error, at the same instruction, as one that has
    // ended.
    void (*crashed_like)(void *context, unsigned lane, unsigned ended, struct limit counters);
    void *context;
};

struct lane_exits {
    lane_set stopped; // At the limit. Their changes are against the request's other machine.
    lane_set
        evicted; // Their group was too small. Their changes are against the lanes' own machine.
};

struct lane_exits lanes_run(struct lanes *lanes, const struct lane_request *request);
struct changes *lanes_changes(struct lanes *lanes, unsigned lane);

#endif
