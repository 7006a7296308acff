// The rows of an FMEDA: each part of the storage, divided by what its faults do and by the
// mechanism that handles them. A part's rows add up to its raw rate.
#ifndef METRICS_SAFETY_FAILURE_MODES_H
#define METRICS_SAFETY_FAILURE_MODES_H

#include "metrics/safety/safety_analysis.h"

struct failure_mode {
    const struct storage_row *part;
    enum safety_amount effect;
    const char *mechanism; // Or NULL.
    struct estimate fit;
    double percent; // Of the part's raw rate.
};

// Returns an array of struct failure_mode. A part without a rate has one row, which is not assessed
// and has no figure.
GArray *failure_modes_list(const struct safety_analysis *analysis);

#endif
