// All that a page shows of a campaign but its safety figures, counted in one pass over the
// database.
#ifndef METRICS_PAGE_CAMPAIGN_COUNTS_H
#define METRICS_PAGE_CAMPAIGN_COUNTS_H

#include "metrics/page/page_json.h"

struct campaign_counts {
    struct tally *tally;
    struct fault_map *map;
    struct fault_index *index; // NULL unless it was asked for.
};

// The store must outlive the result.
struct campaign_counts *campaign_counts_new(struct store *store, const char *name, bool has_index,
                                            GError **error);
DEFINE_OBJECT(campaign_counts)

// The analysis may be NULL. The folders are searched for source files that have moved.
json_t *campaign_json(const struct campaign_counts *counts, const struct safety_analysis *analysis,
                      struct setting_list source_folders);

#endif
