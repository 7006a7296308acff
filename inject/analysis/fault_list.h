// The faults of a campaign, in order of id: all of the sites' bits, or a seeded sample of them.
//
//     OWNED(fault_list) list = fault_list_new(rig, options, error);
//     for (struct site site; fault_list_next(list, &site);)
//         chunk_add(chunk, &site);
#ifndef INJECT_ANALYSIS_FAULT_LIST_H
#define INJECT_ANALYSIS_FAULT_LIST_H

#include "inject/results.h"
#include "inject/rig.h"

enum { SAMPLE_LIMIT = 20000000 };

// Reads --samples, --seed and the options of the sites. Asking for all the faults or more gives
// all.
struct fault_list *fault_list_new(const struct rig *rig, const struct options *options,
                                  GError **error);
void fault_list_free(struct fault_list *list);
DEFINE_OWNED(fault_list)

const struct campaign_facts *fault_list_facts(const struct fault_list *list);

// False after the last.
bool fault_list_next(struct fault_list *list, struct site *site);

#endif
