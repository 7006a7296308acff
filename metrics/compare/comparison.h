// Compares two campaigns by their weighted counts and their costs.
//
//     OWNED(comparison) comparison = comparison_new(before, after, error);
//     bool has_helped = comparison->outcomes[OUTCOME_VF].trend == TREND_FEWER;
#ifndef METRICS_COMPARE_COMPARISON_H
#define METRICS_COMPARE_COMPARISON_H

#include "base/owning_object.h"
#include "metrics/compare/caveats.h"
#include "metrics/tally/report_figures.h"

enum trend { TREND_FEWER, TREND_SAME, TREND_MORE, TREND_UNCLEAR };

// One quantity in both campaigns. Its limits are NaN unless it is estimated from a sample.
struct contrast {
    const char *name;
    long double amounts[SIDE_COUNT];
    struct interval limits[SIDE_COUNT];
    double ratio; // After over before, so not finite if that is 0.
    struct interval ratio_limits;
    enum trend trend;
};

struct contrast contrast_exact(const char *name, long double before, long double after);
// Makes the ratio's limits and the trend allow for amounts that lie anywhere within these bounds.
void contrast_allow_for(struct contrast *contrast, const struct interval bounds[SIDE_COUNT]);
// Returns the trend as CSV and JSON have it.
const char *trend_name(enum trend trend);

// The amounts of busy time are NaN for an old campaign whose golden run cannot be repeated.
enum cost {
    COST_BUSY,
    COST_SCOPE,
    COST_CYCLES,
    COST_INSTRUCTIONS,
    COST_CODE,
    COST_DATA,
    COST_COUNT
};

struct comparison {
    const struct tally *tallies[SIDE_COUNT];
    struct contrast outcomes[OUTCOME_COUNT];
    struct contrast undetected; // Value failures and time-outs together, whatever the caveats.
    struct contrast costs[COST_COUNT];
    GArray *functions; // Of struct contrast: their value failures, the largest change first.
    GArray *caveats;
    // The first caveat that could account for the change in value failures, or NULL. If there is
    // one, the trends of all outcomes and functions are unclear.
    const struct caveat *blocking_caveat;
};

// The tallies must have symbolisers and the same confidence, and outlive the comparison. Functions
// are compared if both are grouped by them.
struct comparison *comparison_new(const struct tally *before, const struct tally *after,
                                  GError **error);
DEFINE_OBJECT(comparison)

// Returns how many samples, drawn by weight, each sampled campaign needs for the intervals not to
// overlap. See sample_size_needed.
uint64_t comparison_samples_needed(const struct comparison *comparison);

#endif
