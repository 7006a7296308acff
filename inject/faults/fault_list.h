// The faults of a campaign, in order of id: all of the sites' bits, a seeded sample, or a user's
// list.
//
// They come in stages, each in order of time. Only --margin has more than one.
//
//     OWNED(fault_list) list = fault_list_new(setup, error);
//     while (fault_list_begin_stage(list))
//         for (struct site site; fault_list_next(list, &site);)
//             chunk_add(chunk, &site);
#ifndef INJECT_FAULTS_FAULT_LIST_H
#define INJECT_FAULTS_FAULT_LIST_H

#include <stdatomic.h>

#include "inject/experiment/experiment_setup.h"
#include "inject/sampling/margin.h"

enum { PART_LIMIT = 4000000 };

// Asking for all the faults or more gives all.
struct fault_list *fault_list_new(const struct experiment_setup *setup, GError **error);
// The same, but `walk` looks at the sites in the walk that counts them. A user's list has none.
struct sites;
typedef void sites_walker(void *context, struct sites *sites);
struct fault_list *fault_list_new_with_walk(const struct experiment_setup *setup,
                                            sites_walker *walk, void *context, GError **error);
// Stands for a list whose faults have all been run, and so has no stage. It walks nothing.
struct fault_list *fault_list_finished(const struct experiment_setup *setup,
                                       const struct campaign_facts *facts);
DEFINE_OBJECT(fault_list)

const struct campaign_facts *fault_list_facts(const struct fault_list *list);
// For sites_again. NULL for a user's list.
const struct sites *fault_list_sites(const struct fault_list *list);
// Refuses a list without faults, and says why it has none.
bool fault_list_check_any(const struct fault_list *list, GError **error);
struct margin fault_list_margin(const struct fault_list *list);
// What decides its draws. Samples for which it differs are independent.
uint64_t fault_list_seed(const struct fault_list *list);

// Gives the stage's last id, or 0 after the last stage.
uint64_t fault_list_begin_stage(struct fault_list *list);
// Once that is set, the rest of the current stage is abandoned.
void fault_list_cancel_on(struct fault_list *list, const atomic_bool *is_cancelled);
// False after the stage's last. The site's strikes last until the next call.
bool fault_list_next(struct fault_list *list, struct site *site);

#endif
