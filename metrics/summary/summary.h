// Prints the results of campaigns, as docs/reference/reports.md shows them. The other files of this
// folder each print one of the tables.
#ifndef METRICS_SUMMARY_SUMMARY_H
#define METRICS_SUMMARY_SUMMARY_H

#include "metrics/render/printer.h"
#include "metrics/report/pooled_campaigns.h"
#include "metrics/summary/safety_tables.h"

// Which tables to print. Every field may be zero.
struct summary_request {
    const struct summary_table *table; // Without one, text has all, and CSV and JSON the outcomes.
    const struct grouping *grouping;
    bool is_by_labels; // `by` names no grouping, so it is for a pool to look among the labels.
    enum safety_table safety;               // If there is one, the fields above are zero.
    const struct grouping *safety_grouping; // For SAFETY_RANKING.
    unsigned top;                           // The most rows that a ranking has.
    double confidence;                      // Without one, each campaign has its own.
};

// With a `grouping`, the request is for a safety analysis ranked by that, even without rates.
bool summary_request_read(const struct config *config, const struct grouping *grouping,
                          struct summary_request *request, GError **error);

// `tallies` holds struct tally, counted by the request's grouping. Unless the request names a
// table, the text of many campaigns has a line for each, and says how to get the rest from
// `database`.
void summary_print_tallies(const struct printer *out, const GPtrArray *tallies,
                           const struct summary_request *request, const char *database);

// Warns that a campaign which was just stored is not the one that the database shows.
void print_hidden_replacement(const struct printer *out, const char *name, const char *database);

// Counts the named campaigns, and returns their tallies. `names` ends with NULL.
GPtrArray *summary_count(struct store *store, const char *const *names,
                         const struct summary_request *request, GError **error);
// The same, but it prints them too.
GPtrArray *summary_print(const struct printer *out, struct store *store, const char *const *names,
                         const struct summary_request *request, GError **error);

// `names` are the campaigns to add up, and end with NULL. The caller frees the plan.
struct pool_plan *pool_plan_read(struct store *store, const char *const *names,
                                 const struct summary_request *request,
                                 const struct report_config *config, GError **error);
// Without groups, there is a row for each campaign.
void pool_print(const struct printer *out, const struct pool *pool);

#endif
