// Adds up a selection of faults over the campaigns of a safety analysis, with confidence limits.
// Private to this folder.
#ifndef METRICS_SAFETY_SAFETY_SUMS_H
#define METRICS_SAFETY_SAFETY_SUMS_H

#include "metrics/safety/safety_analysis.h"

struct selection {
    const struct storage_row *storage;
    unsigned amounts; // A bit for each enum safety_amount.
    int mechanism;    // Only its endings, or with -1 any.
    bool is_other;    // All endings but that mechanism's.
    bool is_of_read;  // In time means within the FTTI of the first read.
};

enum {
    RESIDUAL_AMOUNTS = 1 << AMOUNT_SILENT | 1 << AMOUNT_HANG | 1 << AMOUNT_LATE,
    COVERED_AMOUNTS = 1 << AMOUNT_DETECTED | 1 << AMOUNT_CORRECTED,
};

bool storage_row_holds(const struct storage_row *row, const struct storage_inventory *inventory,
                       unsigned part);

// The limits are NaN unless some campaign is a sample.
struct estimate safety_sum(const struct safety_analysis *analysis, struct selection selection);
// The same for faults in that storage that the caller has added up, with their factors, by member.
struct estimate safety_sum_of_members(const struct safety_analysis *analysis,
                                      const struct storage_row *storage,
                                      const struct weight_sums *members, bool is_joint);
// The first selection as a percentage of both, which must have no fault in common.
struct estimate safety_share(const struct safety_analysis *analysis, struct selection part,
                             struct selection rest);

static inline int estimates_largest_first(struct estimate a, struct estimate b) {
    return (a.value < b.value) - (a.value > b.value);
}

#endif
