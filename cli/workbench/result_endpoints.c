// Exploring and comparing stored campaigns.
#include "cli/workbench/parameters.h"
#include "metrics/explore/explore_json.h"
#include "metrics/render/escape.h"

enum { USUAL_ROWS = 100, ROW_LIMIT = 1000 };

static struct counted_campaign *named_campaign(struct workbench *workbench,
                                               const json_t *parameters, const char *parameter,
                                               GError **error) {
    const char *name = parameter_required(parameters, parameter, error);
    return name ? campaign_cache_get(workbench->cache, name, error) : NULL;
}

static json_t *setup_json(const struct stored_campaign *campaign, const struct config *config) {
    json_t *options = json_array();
    for (unsigned i = 0; i < config->settings->len; i++) {
        const struct setting *setting = config->settings->pdata[i];
        json_array_append_new(options,
                              json_pack("[so]", setting->option->name, text_json(setting->text)));
    }
    return json_pack("{so so so}", "stored", text_json(campaign->name), "program",
                     text_json(setting_text(campaign->config->experiment.system.program)),
                     "options", options);
}

json_t *campaign_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    OWNED(counted_campaign) counted = named_campaign(workbench, parameters, "campaign", error);
    const struct stored_campaign *campaign = counted ? counted->counts->tally->campaign : NULL;
    OWNED(config) config = campaign ? stored_options_read(workbench, campaign->name, error) : NULL;
    if (!config)
        return NULL;
    json_t *json = json_copy(counted->json);
    json_object_set_new(json, "setup", setup_json(campaign, config));
    return json;
}

static bool read_filter(const json_t *parameters, const struct counted_campaign *counted,
                        struct fault_filter *filter, GError **error) {
    uint64_t cycles = MAX(counted->counts->tally->campaign->facts.cycles, 1U);
    uint64_t from = 0, to = cycles, first = 0, last = UINT32_MAX;
    if (!parameter_number(parameters, "from", cycles - 1, &from, error) ||
        !parameter_number(parameters, "to", INT64_MAX, &to, error) ||
        !parameter_number(parameters, "first", UINT32_MAX, &first, error) ||
        !parameter_number(parameters, "last", UINT32_MAX, &last, error))
        return false;
    *filter = (struct fault_filter){
        .cycles = {from, MIN(to, cycles)},
        .register_name = parameter_text(parameters, "register"),
        .is_memory = parameter_text(parameters, "first") || parameter_text(parameters, "last"),
        .first = (uint32_t)first,
        .last = (uint32_t)last,
        .function = parameter_text(parameters, "function"),
        .line = parameter_text(parameters, "line"),
        .variable = parameter_text(parameters, "variable"),
    };
    return (from < to && first <= last) || refuse(error, "a range ends before it begins");
}

json_t *map_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    OWNED(counted_campaign) counted = named_campaign(workbench, parameters, "campaign", error);
    struct fault_filter filter;
    if (!counted || !read_filter(parameters, counted, &filter, error))
        return NULL;
    campaign_cache_lock(workbench->cache);
    json_t *json = zoomed_map_json(counted->counts, &filter);
    campaign_cache_unlock(workbench->cache);
    return json;
}

static bool read_page(const json_t *parameters, struct experiment_page *page, GError **error) {
    const char *list = parameter_text(parameters, "outcome");
    *page = (struct experiment_page){list ? 0 : (1U << OUTCOME_COUNT) - 1, 0, USUAL_ROWS};
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", 0);
    for (char **name = names; *name; name++) {
        enum outcome outcome = OUTCOME_NI;
        if (!outcome_read(&(struct setting){.label = "outcome", .text = *name}, &outcome, error))
            return false;
        page->outcomes |= 1U << outcome;
    }
    return parameter_number(parameters, "offset", INT64_MAX, &page->offset, error) &&
           parameter_number(parameters, "limit", ROW_LIMIT, &page->limit, error);
}

json_t *experiments_endpoint(struct workbench *workbench, const json_t *parameters,
                             GError **error) {
    OWNED(counted_campaign) counted = named_campaign(workbench, parameters, "campaign", error);
    struct fault_filter filter;
    struct experiment_page page;
    if (!counted || !read_filter(parameters, counted, &filter, error) ||
        !read_page(parameters, &page, error))
        return NULL;
    campaign_cache_lock(workbench->cache);
    json_t *json = experiments_json(counted->store, counted->counts, &filter, page, error);
    campaign_cache_unlock(workbench->cache);
    return json;
}

// As in the command, the intervals of both have the first campaign's confidence.
static json_t *compare(const struct tally *before, struct tally *after,
                       struct setting_list source_folders, GError **error) {
    double own_confidence = after->confidence;
    after->confidence = before->confidence;
    OWNED(comparison) comparison = comparison_new(before, after, error);
    json_t *json = comparison ? comparison_json(comparison) : NULL;
    after->confidence = own_confidence;
    if (json)
        json_object_set_new(json, "lines", line_changes_json(before, after, source_folders));
    return json;
}

json_t *compare_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    OWNED(counted_campaign) before = named_campaign(workbench, parameters, "before", error);
    OWNED(counted_campaign)
    after = before ? named_campaign(workbench, parameters, "after", error) : NULL;
    if (!after)
        return NULL;
    campaign_cache_lock(workbench->cache);
    json_t *json =
        compare(before->counts->tally, after->counts->tally, workbench->source_folders, error);
    campaign_cache_unlock(workbench->cache);
    return json;
}
