// The campaigns of a database as bases for a prediction, and the flow of the input to predict.
//
//     OWNED(bases) bases = bases_choose(store, options, error);
//     OWNED(flow) target = bases_target(bases, error);
//     bases_load(bases, true, error);
#ifndef METRICS_PREDICT_BASES_H
#define METRICS_PREDICT_BASES_H

#include "inject/store/reader.h"
#include "metrics/predict/flow.h"

struct bases {
    struct store *store;
    const struct options *asked;
    GPtrArray *entries;
    struct options *target_options; // Those asked for, and the bases' own but for their inputs.
    GPtrArray *flows;               // Once loaded.
    GPtrArray *warnings;            // Lines for the user.
};

// Takes the campaigns that --campaign names, or else those of the "program", or else all. It
// refuses those that are unfinished, or unlike each other or the options. Both arguments must
// outlive the result.
struct bases *bases_choose(struct store *store, const struct options *options, GError **error);
void bases_free(struct bases *bases);
DEFINE_OWNED(bases)

// "per read", or "per experiment" where the faults were not chosen by their reads.
const char *bases_view(const struct bases *bases);

// Fills `flows`. Without signatures they have only their labels and `all`, and nothing is run.
bool bases_load(struct bases *bases, bool with_signatures, GError **error);
struct flow *bases_target(const struct bases *bases, GError **error);

#endif
