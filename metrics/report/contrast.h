// Two campaigns, set against each other by their weighted counts.
//
//     OWNED(comparison) comparison = comparison_new(before, after, error);
//     bool has_helped = comparison->outcomes[OUTCOME_VF].trend == TREND_FEWER;
#ifndef METRICS_REPORT_CONTRAST_H
#define METRICS_REPORT_CONTRAST_H

#include "metrics/report/view.h"

enum side { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT };
enum trend { TREND_FEWER, TREND_SAME, TREND_MORE, TREND_UNCLEAR };

// One quantity in both. Limits are NaN unless a sample makes it uncertain.
struct contrast {
    const char *name;
    long double amounts[SIDE_COUNT];
    struct interval limits[SIDE_COUNT];
    double ratio; // After over before, so not finite if that is 0.
    struct interval ratio_limits;
    enum trend trend;
};

enum cost { COST_CYCLES, COST_INSTRUCTIONS, COST_CODE, COST_DATA, COST_COUNT };

struct comparison {
    const struct tally *tallies[SIDE_COUNT];
    struct contrast outcomes[OUTCOME_COUNT];
    struct contrast costs[COST_COUNT];
    GArray *functions; // Of struct contrast: their value failures, the largest change first.
    // The names of the options that differ, and that decide what is counted.
    GPtrArray *differing_options;
};

// The tallies are by function, have one confidence, and must outlive it.
struct comparison *comparison_new(const struct tally *before, const struct tally *after,
                                  GError **error);
void comparison_free(struct comparison *comparison);
DEFINE_OWNED(comparison)

#endif
