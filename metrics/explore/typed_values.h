// The values of a program's variables, written as their types in C give them.
#ifndef METRICS_EXPLORE_TYPED_VALUES_H
#define METRICS_EXPLORE_TYPED_VALUES_H

#include <jansson.h>

#include "inject/replay/paired_run.h"
#include "sim/elf/variable_tree.h"
#include "sim/trace/variable_locations.h"

// A float has the fewest digits that tell it from its neighbours, so that every flip shows.
void typed_value_append(GString *text, struct number_type type, uint64_t bits);

// The numbers in that slot that differ between the runs, each with its `name` and its `golden` and
// `faulty` value. `globals` is from variable_tree_new, and the tracker follows the faulty run. It
// leaves out those whose types are unknown.
json_t *differing_values_json(const struct paired_run *pair, const GPtrArray *globals,
                              const struct variable_tracker *tracker, uint32_t slot);

#endif
