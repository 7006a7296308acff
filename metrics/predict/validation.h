// Cross-validation: predicts each campaign from the others, by every method.
#ifndef METRICS_PREDICT_VALIDATION_H
#define METRICS_PREDICT_VALIDATION_H

#include "base/owning_object.h"
#include "metrics/predict/predictor.h"

enum { VALIDATION_FEWEST_BASES = 3 };

struct validation {
    const GPtrArray *flows;
    struct pca *map;                // Of all the flows,
    struct profile_table *profiles; // and so is this.
    unsigned method_count;          // The methods below this one were tried.
    char *why_no_line;              // Why METHOD_LINEAR is not among them, or NULL.
    // By flow and method, without their weights. Those that weight all bases alike name none, and
    // have no distance.
    struct prediction *(*held_out)[METHOD_COUNT];
};

// The linear model is over the label `line_key`. A campaign is left out together with those that
// have its value of the label `group_key`, or alone if that is NULL.
struct validation *validation_new(const GPtrArray *flows, const char *line_key,
                                  const char *group_key, GError **error);
DEFINE_OBJECT(validation)

struct errors {
    double mean_square, largest; // In percentage points.
};

struct errors validation_errors(const struct validation *validation, enum method method,
                                enum outcome outcome);

// The mean squared error that even a perfect method would show, as the observed shares are samples.
double validation_sampling_error(const struct validation *validation, enum outcome outcome);

// The errors of a weighted count. Counts differ by orders of magnitude, so each miss is also taken
// in percent of the observed count. Those figures leave out the campaigns without a value failure,
// and are NaN if no other is left.
struct weighted_errors {
    double root_mean_square;  // In bit-cycles.
    double relative, largest; // The root mean square, and the largest.
    double sampling;          // The `relative` that even a perfect method would show.
};

// The flows must have weighted views.
struct weighted_errors validation_weighted_errors(const struct validation *validation,
                                                  enum method method);

#endif
