// The `profile` method. Each instruction of the target gets the faults per execution that it has in
// the bases, weighted by their closeness. One that no base executes gets those of its category.
#ifndef METRICS_PREDICT_PROFILE_METHOD_H
#define METRICS_PREDICT_PROFILE_METHOD_H

#include "metrics/predict/predictor.h"

// The faults per execution in both views of the bases, which must outlive it.
struct profile_table *profile_table_new(const GPtrArray *bases);
DEFINE_OBJECT(profile_table)

// Returns the target's faults, and sets the prediction's variance and its weights, if it has any.
struct fault_counts profile_predict(const struct predictor *predictor,
                                    struct prediction *prediction);

// The share of the target's run in instructions that no base has.
double profile_unseen_share(const GPtrArray *bases, const struct flow *target);

#endif
