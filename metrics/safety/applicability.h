// Decides which safety figures have a meaning for a campaign, and which campaigns can be combined.
// Each refusal gives the reason, and what to run instead.
#ifndef METRICS_SAFETY_APPLICABILITY_H
#define METRICS_SAFETY_APPLICABILITY_H

#include "inject/model/storage_inventory.h"
#include "metrics/tally/report_figures.h"

// Whether its faults never end. Such a fault is injected once for each bit, and not at each cycle.
bool campaign_is_permanent(const struct tally *tally);
// Whether each fault stands for all the cycles since the last access of its bit.
bool campaign_is_pruned(const struct tally *tally);
// Whether its scope leaves out some code, as against some time.
bool campaign_has_code_scope(const struct tally *tally);

// Returns why the time from a fault to its detection is not known, or NULL if it is.
const char *why_times_are_unknown(const struct tally *tally);

bool check_is_finished(const struct tally *tally, GError **error);
// Whether its faults stand for all that a raw rate counts. The inventory may be NULL.
bool check_has_rates(const struct tally *tally, const struct storage_inventory *inventory,
                     GError **error);

// A campaign as a member of a pool. `config` has the contents of its files.
struct pool_member {
    const struct tally *tally;
    const struct storage_inventory *inventory;
    struct config *config;
    char *input_hash;
};

// The hash is the same for campaigns with one program and input. The caller frees it.
char *hash_of_input(const struct config *config);

// Whether two campaigns have one program, board, criteria, scope and fault model.
bool check_same_system(const struct pool_member *a, const struct pool_member *b, GError **error);
// Of two such campaigns with the same input, whether their faults can be added.
bool check_complementary(const struct pool_member *a, const struct pool_member *b, GError **error);

#endif
