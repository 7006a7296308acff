// The rows of a ranking, such as source lines, by their part of a safety analysis's silent rate.
#ifndef METRICS_SAFETY_WEAK_SPOTS_H
#define METRICS_SAFETY_WEAK_SPOTS_H

#include "metrics/safety/safety_analysis.h"

struct weak_spot {
    // The row, in the campaign and part that add the most. It has the name and an example.
    const struct tally_row *row;
    const struct tally *tally;
    struct estimate amount; // In the analysis's unit.
    double percent;         // Of all silent faults.
};

// Returns an array of struct weak_spot: those with silent faults, the largest first. The analysis
// must have been made with a grouping.
GArray *weak_spots_list(const struct safety_analysis *analysis);

#endif
