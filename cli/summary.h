// The results of campaigns in both views, as docs/reports.md shows them.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/table.h"
#include "inject/analysis/margin.h"
#include "metrics/report/tally.h"

// What `flipsim report` prints for that one campaign.
bool summary_print(struct store *store, const char *campaign_name, enum format format,
                   GError **error);

// `names` ends with NULL, and `grouping` may be NULL. Nothing is printed unless all can be read.
bool summary_print_all(struct store *store, const char *const *names,
                       const struct grouping *grouping, double confidence, enum format format,
                       GError **error);

#endif
