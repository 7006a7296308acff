// All that experiments on one program share: the system, its golden run, and how to judge a run.
// Once made it never changes, so threads may share it.
//
//     OWNED(rig) rig = rig_new(options, error);
//     OWNED(machine) machine = rig_machine(rig);
#ifndef INJECT_RIG_H
#define INJECT_RIG_H

#include "inject/analysis/golden.h"
#include "inject/criteria.h"
#include "inject/model.h"

struct rig {
    struct system *system;
    struct criteria *criteria;
    struct model model;
    struct golden *golden;
    const struct state *end; // Of the golden run.
    GByteArray **expected;   // By stream; NULL for one that is no output.
    struct limit timeout;
};

// Makes the golden run. Reads the options of the system, the criteria and the model, --limit and
// --timeout.
struct rig *rig_new(const struct options *options, GError **error);
void rig_free(struct rig *rig);
DEFINE_OWNED(rig)

// Refuses a golden run by which faults cannot be judged.
bool rig_check_judgeable(const struct rig *rig, GError **error);

// A machine at the start of the run, which compares its streams with the golden run's.
struct machine *rig_machine(const struct rig *rig);

#endif
