#include "metrics/page/campaign_counts.h"

static void add_site(void *context, const struct site *site, const struct verdict *verdicts) {
    const struct campaign_counts *counts = context;
    fault_map_add(counts->map, site, verdicts);
    if (counts->index)
        fault_index_add(counts->index, site, verdicts);
}

struct campaign_counts *campaign_counts_new(struct store *store, const char *name, bool has_index,
                                            GError **error) {
    OWNED(campaign_counts) counts = OBJECT_NEW(campaign_counts, .index = NULL);
    struct tally *tally = counts->tally = OWN(counts, tally_new(), tally_free);
    if (!tally_open(tally, store, name, error))
        return NULL;
    for (const struct grouping *grouping = groupings; grouping->name; grouping++)
        if (grouping->is_ranking && !tally_add_ranking(tally, store, grouping, error))
            return NULL;
    // This fails for a campaign that does not know its tasks, whose page does without them.
    tally_add_ranking(tally, store, grouping_named("task"), NULL);
    counts->map = OWN(counts, fault_map_new(tally->symboliser), fault_map_free);
    if (has_index)
        counts->index = OWN(counts, fault_index_new(tally), fault_index_free);
    if (!tally_count(tally, store, add_site, counts, error))
        return NULL;
    fault_map_finish(counts->map);
    return g_steal_pointer(&counts);
}

json_t *campaign_json(const struct campaign_counts *counts, const struct safety_analysis *analysis,
                      struct setting_list source_folders) {
    json_t *campaign = figures_json(counts->tally);
    json_object_set_new(campaign, "map", fault_map_json(counts->tally, counts->map));
    json_object_set_new(campaign, "code", listing_json(counts->tally, source_folders));
    json_object_set_new(campaign, "origin", provenance_json(counts->tally));
    json_object_set_new(campaign, "safety", safety_json(analysis));
    return campaign;
}
