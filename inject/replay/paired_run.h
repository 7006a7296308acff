// A faulty run and the golden run side by side, an instruction at a time.
//
//     OWNED(paired_run) pair = paired_run_new(setup, site, site->time);
//     while (paired_run_step(pair))
//         print(pair->tracer->pc, pair->wrong);
#ifndef INJECT_REPLAY_PAIRED_RUN_H
#define INJECT_REPLAY_PAIRED_RUN_H

#include "inject/experiment/experiment_setup.h"
#include "sim/trace/tracer.h"

// A word that the last instruction wrote, and that is not the golden run's.
struct wrong_write {
    uint32_t slot, value, golden;
};

struct paired_run {
    const struct experiment_setup *setup;
    const struct site *fault;
    struct machine *faulty, *golden;
    struct tracer *tracer, *golden_tracer;

    bool are_together; // They have had the same PC before every instruction, the next included.
    bool diverged_at_injection; // The fault itself changed the PC.
    GHashTable *wrong;    // While they are together: the registers and memory words that differ.
    GArray *wrong_writes; // Of the last step, if they were together before it.
};

// Both start at that time, which is not after the fault's. The site must outlive them.
struct paired_run *paired_run_new(const struct experiment_setup *setup, const struct site *fault,
                                  uint64_t time);
DEFINE_OBJECT(paired_run)

// False when the faulty run has ended or timed out. A fault strikes as soon as its time has come.
bool paired_run_step(struct paired_run *pair);

bool paired_run_differs(const struct paired_run *pair, uint32_t slot);

// Whether the fault has struck, and has nothing more to do.
bool paired_run_fault_is_over(const struct paired_run *pair);

// Like r9, f1.high or 0x003f7000.
struct location_text paired_run_name_slot(const struct paired_run *pair, uint32_t slot);

#endif
