// Collects the facts that are stored with a campaign, and that tell a reader what its results
// cover. docs/reference/database.md lists the keys.
#ifndef INJECT_CAMPAIGN_CAMPAIGN_FACTS_H
#define INJECT_CAMPAIGN_CAMPAIGN_FACTS_H

#include "base/key_values.h"
#include "inject/campaign/struck_bits.h"

// Adds the board, the outputs, the targets, how the golden run ended, and what it read that is no
// target.
void campaign_collect_facts(const struct experiment_setup *setup, const struct struck_bits *struck,
                            struct key_values *facts);

// The names of all that a run is judged on, ending with NULL. The caller frees only the array.
GPtrArray *criteria_output_names(const struct criteria *criteria);

#endif
