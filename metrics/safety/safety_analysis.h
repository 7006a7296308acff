// Failure rates and diagnostic coverage, from one campaign or from a pool.
// docs/reference/safety-report.md defines the figures.
//
//     OWNED(safety_analysis) analysis = safety_analyse(store, names, &request, error);
//     double fit = analysis->total.amounts[AMOUNT_RESIDUAL].value;
#ifndef METRICS_SAFETY_SAFETY_ANALYSIS_H
#define METRICS_SAFETY_SAFETY_ANALYSIS_H

#include "metrics/safety/failure_rates.h"
#include "metrics/safety/safety_tally.h"

struct safety_request {
    const struct failure_rates *rates; // If this is NULL, all bits count alike.
    const struct setting *ftti;        // Or NULL.
    bool is_pooled;
    bool is_equal;                   // Each input of a pool runs for the same share of the time.
    double confidence;               // If this is 0, each campaign has its own.
    const struct grouping *grouping; // For weak_spots_list, or NULL.
};

// What becomes of a fault. These add up to the raw rate.
enum safety_amount {
    AMOUNT_SILENT,
    AMOUNT_HANG,
    AMOUNT_LATE,
    AMOUNT_DETECTED, // In time.
    AMOUNT_CORRECTED,
    AMOUNT_SAFE,
    AMOUNT_UNASSESSED,
    // These overlap the others.
    AMOUNT_RESIDUAL,    // The first three.
    AMOUNT_COVERED,     // The next two.
    AMOUNT_WRONG_STATE, // Of the safe faults, those that left the final state different.
    AMOUNT_UNMODELLED,  // Of the silent faults, those whose run the model could not follow.
    AMOUNT_COUNT
};

// Returns "silent" and so on.
const char *safety_amount_name(enum safety_amount amount);

// A detector or a corrector, or else the faults that none handles and that are silent, hang or are
// detected late.
struct mechanism {
    const char *name;
    enum safety_amount effect; // AMOUNT_DETECTED, AMOUNT_CORRECTED, or one of the residual three.
    bool is_hardware;
    struct estimate amount;   // What it handles in time.
    struct estimate coverage; // That, in percent of all faults that have an effect.
    // Percentages of its own detections, or NaN.
    double in_time, in_time_of_read;
};

static inline bool mechanism_is_real(const struct mechanism *mechanism) {
    return mechanism->effect == AMOUNT_DETECTED || mechanism->effect == AMOUNT_CORRECTED;
}

// Returns "hardware", "software", or NULL for the faults that no mechanism handles.
static inline const char *mechanism_agent(const struct mechanism *mechanism) {
    return !mechanism_is_real(mechanism) ? NULL : mechanism->is_hardware ? "hardware" : "software";
}

// A part of the storage, a kind of it, or all of it that has a rate.
struct storage_row {
    const char *name;
    const char *title;      // With the kind, for a part that is the only one of its kind.
    enum storage_kind kind; // STORAGE_KIND_COUNT in the total.
    int part;               // Its index in the inventory, or -1.
    bool is_listed_in_kind; // It is one of several parts, whose kind has a row just before them.
    uint64_t bits;
    double used_bits, unstruck_bits, unstruck_code_bits; // Over several inputs, these are means.
    double fit_per_mbit;                                 // NaN if it has none, or several.
    double raw_fit, unused_fit;                          // NaN without a rate.
    struct estimate amounts[AMOUNT_COUNT];               // NaN without a rate.
    struct estimate coverage; // In percent. NaN if nothing has an effect.
};

struct safety_member {
    struct safety_tally *counts;
    unsigned input;               // The index of the first member with the same input.
    double time_share;            // Of that input.
    double *factors;              // By part: what a weight of 1 counts for.
    int mechanisms[ENDING_COUNT]; // The index of each ending's, or -1.
};

struct safety_analysis {
    const struct failure_rates *rates; // NULL without any.
    const struct grouping *grouping;   // Or NULL.
    char *name;                        // The campaigns', joined.
    GArray *members;                   // Of struct safety_member.
    const char *unit;                  // Of amounts: FIT, or else bit-cycles, faults or runs.
    double confidence;                 // 0 if no campaign is a sample.
    uint64_t ftti;                     // In cycles, or NEVER.
    GArray *storage;                   // Of struct storage_row, by kind. Empty without rates.
    struct storage_row total;
    GArray *mechanisms; // Of struct mechanism: the largest first, and then the residual three.
};

// `names` ends with NULL. All but the store must outlive the result.
struct safety_analysis *safety_analyse(struct store *store, const char *const *names,
                                       const struct safety_request *request, GError **error);
DEFINE_OBJECT(safety_analysis)

// Returns an array of struct safety_analysis: one for a pool, or else one for each campaign.
GPtrArray *safety_analyse_all(struct store *store, const char *const *names,
                              const struct safety_request *request, GError **error);

static inline struct safety_member *safety_member_at(const struct safety_analysis *analysis,
                                                     unsigned index) {
    return &g_array_index(analysis->members, struct safety_member, index);
}

static inline const struct tally *safety_first_tally(const struct safety_analysis *analysis) {
    return safety_member_at(analysis, 0)->counts->tally;
}

static inline const struct storage_row *safety_row_at(const struct safety_analysis *analysis,
                                                      unsigned index) {
    return &g_array_index(analysis->storage, struct storage_row, index);
}

static inline struct mechanism *safety_mechanism_at(const struct safety_analysis *analysis,
                                                    unsigned index) {
    return &g_array_index(analysis->mechanisms, struct mechanism, index);
}

// The most FIT that can be residual: a sample's upper limit, and all that is not assessed.
double safety_worst_residual(const struct storage_row *row);
// The single-point fault metric with that rate, in percent of the raw rate, or of the raw rate of
// the bits that the run used. NaN if that is 0.
double safety_single_point_metric(const struct storage_row *row, bool is_of_used_bits);

// Returns all mechanisms together.
struct mechanism safety_all_mechanisms(const struct safety_analysis *analysis);
// Returns the amount of one mechanism in one row's storage.
struct estimate safety_mechanism_amount(const struct safety_analysis *analysis,
                                        const struct storage_row *row, unsigned mechanism);

#endif
