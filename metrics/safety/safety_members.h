// Opens and counts the campaigns of a safety analysis, and works out what a fault of each counts
// for. Private to this folder.
#ifndef METRICS_SAFETY_SAFETY_MEMBERS_H
#define METRICS_SAFETY_SAFETY_MEMBERS_H

#include "metrics/safety/safety_analysis.h"

// Fills in `members`, all but their mechanisms.
bool safety_add_members(struct safety_analysis *analysis, struct store *store,
                        const char *const *names, const struct safety_request *request,
                        GError **error);

// The share of the time in which a member's targets were open to faults.
double safety_scope_share(const struct safety_member *member);

#endif
