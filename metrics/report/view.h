// The figures of a report: a tally seen per read or weighted. docs/reports.md defines them.
// A figure that does not apply is NaN.
#ifndef METRICS_REPORT_VIEW_H
#define METRICS_REPORT_VIEW_H

#include "inject/analysis/interval.h"
#include "metrics/report/tally.h"

enum view { VIEW_PER_READ, VIEW_WEIGHTED, VIEW_COUNT };

struct figure {
    uint64_t faults;    // The experiments behind it.
    long double amount; // Faults, or bit-cycles; a fault space can have more than 2^64.
    double percent;     // Of the distribution's total.
    struct interval amount_limits, percent_limits;
};

struct distribution {
    struct figure outcomes[OUTCOME_COUNT];
    struct figure total;
    // These have an amount only in the weighted view of a whole campaign.
    struct figure pruned;  // Never read, so without impact.
    struct figure pending; // Not yet run.
    double coverage;       // In percent. Per read only.
    struct interval coverage_limits;
};

// Of one of the tally's rows, or of the whole campaign when `row` is NULL.
struct distribution view_distribution(const struct tally *tally, const struct tally_row *row,
                                      enum view view, double confidence);

// Only a finished sample has limits: faults run in order of time, so a part of one is not uniform.
bool view_has_limits(const struct tally *tally);

#endif
