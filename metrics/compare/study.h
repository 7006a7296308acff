// Compares each pair of a pairing, and adds the pairs up for each variant.
//
//     OWNED(study) study = study_new(pairing, 0, error);
//     bool has_helped = study_total(study, 0)->failures.trend == TREND_FEWER;
#ifndef METRICS_COMPARE_STUDY_H
#define METRICS_COMPARE_STUDY_H

#include "metrics/compare/comparison.h"
#include "metrics/compare/pairing.h"

// The comparison of one pair, or of the sums of several.
struct study_row {
    unsigned variant;
    const struct campaign_pair *pair;    // NULL in a total.
    const GPtrArray *labels[SIDE_COUNT]; // The same.
    unsigned pairs, gains;
    struct contrast failures;
    struct contrast undetected;        // Of a pair, as in struct comparison.
    struct sum_term terms[SIDE_COUNT]; // Of a pair's failures.
    struct contrast costs[COST_COUNT];
    double may_lower, may_raise;   // As in struct caveat.
    bool is_blocked;               // Caveats could account for the change.
    const char *caveats;           // Or NULL.
    const struct study_row *worst; // In a total, the pair with the highest ratio. NULL without any.
};

struct study {
    const struct pairing *pairing;
    GArray *pairs;           // Of struct study_row, in the pairing's order.
    GArray *totals;          // Of struct study_row, by variant.
    GPtrArray *keys;         // Of all the labels in the pairs.
    GPtrArray *varying_keys; // With a label, those other keys that tell its pairs apart.
    double confidence;       // 0 if no campaign is a sample.
};

// A confidence of 0 stands for that of the first baseline. The pairing must outlive the study.
struct study *study_new(const struct pairing *pairing, double confidence, GError **error);
DEFINE_OBJECT(study)

static inline struct study_row *study_pair(const struct study *study, unsigned index) {
    return &g_array_index(study->pairs, struct study_row, index);
}

static inline struct study_row *study_total(const struct study *study, unsigned variant) {
    return &g_array_index(study->totals, struct study_row, variant);
}

#endif
