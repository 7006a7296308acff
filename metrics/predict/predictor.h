// The outcomes of a flow from its fault-free run and the campaigns of others.
// docs/guides/predicting-outcomes.md describes the methods; equation numbers are those of Ayatolahi
// and Sangchoolie (2011).
//
//     OWNED(predictor) predictor = predictor_new(bases, target, NULL, error);
//     OWNED(prediction) prediction = predictor_run(predictor, METHOD_PAIR, error);
#ifndef METRICS_PREDICT_PREDICTOR_H
#define METRICS_PREDICT_PREDICTOR_H

#include "base/owning_object.h"
#include "metrics/predict/execution_flow.h"
#include "metrics/predict/pca.h"

// Distances that differ by less are equal, and the earlier base wins.
#define ROUNDING 1e-9

// The first is the default. The last needs no signature, and is in outcome_by_label_fit.h.
enum method {
    METHOD_PROFILE,
    METHOD_PAIR,
    METHOD_NEAREST,
    METHOD_MEAN,
    METHOD_LINEAR,
    METHOD_COUNT
};

extern const char *const method_names[METHOD_COUNT + 1]; // Ends with NULL.

// Analyses the signatures of the bases, followed by that of the target unless it is NULL.
struct pca *predictor_map(const GPtrArray *bases, const struct flow *target);

struct predictor {
    const GPtrArray *bases; // Of struct flow.
    const struct flow *target;
    struct pca *pca;
    struct profile_table *profiles;
    double *distances; // From each base to the target.
    unsigned nearest;
    const char *why_extrapolating; // Text that follows the target's name, or NULL.
    double unseen; // The share of the target's run in instructions that no base has.
};

// What a caller with many targets has worked out already.
struct predictor_parts {
    struct pca *map;                // The predictor_map of the bases and the target, or NULL.
    struct profile_table *profiles; // Of the bases, and perhaps of other flows too.
};

// The flows must outlive the predictor. `known` may be NULL. It refuses fewer than two bases.
struct predictor *predictor_new(const GPtrArray *bases, const struct flow *target,
                                const struct predictor_parts *known, GError **error);
// The same for a single base, which the caller has chosen. Its distance means nothing.
struct predictor *predictor_of_one_base(const GPtrArray *bases, const struct flow *target);
DEFINE_OBJECT(predictor)

static inline const double *predictor_target_point(const struct predictor *predictor) {
    return pca_point(predictor->pca, predictor->bases->len);
}

struct prediction {
    double percent[OUTCOME_COUNT];
    double faults, variance; // Their total, and the variance that it has from the bases' sampling.
    double *weights;         // By base. They add up to 1.
    char *bases;             // The names of those with a noticeable weight, heaviest first.
    double distance;         // To the point made from a pair, or else to the nearest base.
    bool extrapolates;
    double weighted_failures; // In bit-cycles. NaN if the faults have no weights.
};

struct prediction *predictor_run(const struct predictor *predictor, enum method method,
                                 GError **error);
DEFINE_OBJECT(prediction)

// Returns the confidence limits that come from the bases' sampling, or NaN if none is a sample.
// They do not include the method's own error.
struct interval prediction_limits(const struct prediction *prediction, enum outcome outcome,
                                  double confidence);

#endif
