// Def-use pruning for the registers of devices.
//
// The hardware may act on such a bit in any cycle, so accesses alone do not say when it is used.
// Here a step *uses* a bit unless a flip before the step and a flip after it leave the machine in
// one state. That is found by trying flips on a copy of the state. So a bit that raises an
// interrupt or stops a counter is used at every step, and a bit of a running counter whenever it
// changes.
//
//     device_liveness_prepare(liveness);
//     tracer_step(tracer);
//     device_liveness_note_step(liveness, tracer, has_ended);
//     for (struct device_use use; device_liveness_next_use(liveness, now, &use);)
//         add_site(use);
#ifndef INJECT_FAULTS_DEVICE_LIVENESS_H
#define INJECT_FAULTS_DEVICE_LIVENESS_H

#include "inject/faults/liveness.h"
#include "inject/faults/targets.h"

// The machine is on the golden run. It may run on unobserved between steps.
struct device_liveness *device_liveness_new(struct machine *machine, const struct targets *targets);
DEFINE_OBJECT(device_liveness)

void device_liveness_prepare(struct device_liveness *liveness);
void device_liveness_note_step(struct device_liveness *liveness, const struct tracer *tracer,
                               bool has_ended);

struct device_use {
    uint32_t slot;
    struct bit_run run;
};

// Gives the target bits that the step has used, and makes `now` their last access.
bool device_liveness_next_use(struct device_liveness *liveness, uint64_t now,
                              struct device_use *use);

// The device that a transfer has reached, or NULL.
const struct device *device_of_transfer(const struct map *map, const struct bus_transfer *transfer);

#endif
