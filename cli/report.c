#include "cli/command.h"
#include "cli/pool.h"
#include "cli/summary.h"
#include "inject/analysis/margin.h"

static const struct option_spec own_options[] = {
    {"campaign", "NAME|GLOB", "Which campaigns to report (default: all)"},
    {"by", "WHAT", "Break the outcomes down by location, function, category or task"},
    {"table", "NAME",
     "Only outcomes, details, latency, observations or comparison (default: all as text, else "
     "outcomes)"},
    {"confidence", "PERCENT", "Of the intervals of a sample (default: the campaign's, or 95%)"},
    {0},
};

static bool read_grouping(const struct options *options, struct summary_request *request,
                          GError **error) {
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(char *));
    for (const struct grouping *known = groupings; known->name; known++)
        g_array_append_vals(names, &known->name, 1);
    unsigned choice = names->len;
    if (!options_choice(options, "by", &g_array_index(names, const char *, 0), &choice, error))
        return false;
    request->grouping = choice < names->len ? &groupings[choice] : NULL;
    return true;
}

static bool read_table(const struct options *options, struct summary_request *request,
                       GError **error) {
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(char *));
    for (const struct summary_table *known = summary_tables; known->name; known++)
        g_array_append_vals(names, &known->name, 1);
    unsigned choice = names->len;
    if (!options_choice(options, "table", &g_array_index(names, const char *, 0), &choice, error))
        return false;
    request->table = choice < names->len ? &summary_tables[choice] : NULL;
    return !request->grouping || !request->table || request->table == summary_tables ||
           refuse(error, "--by breaks down only the outcomes; leave it or --table out");
}

static bool report(const struct invocation *invocation, GError **error) {
    const struct options *options = invocation->options;
    struct summary_request request = {.format = invocation->format};
    if (!read_grouping(options, &request, error) || !read_table(options, &request, error) ||
        !options_share(options, "confidence", LEAST_CONFIDENCE, MOST_CONFIDENCE,
                       &request.confidence, error))
        return false;
    OWNED(store) store = store_open(invocation->arguments[0], STORE_READ, error);
    if (!store)
        return false;
    g_auto(GStrv) names = reader_names(store, options_text(options, "campaign"), error);
    if (names && pool_is_asked(options))
        return pool_print(store, (const char *const *)names, &request, options, error);
    return names && summary_print_all(store, (const char *const *)names, &request, error);
}

const struct command report_command = {
    .name = "report",
    .arguments = "RESULTS.db",
    .summary = "Print the outcomes of stored campaigns, per read and weighted",
    .groups = {own_options, pool_options},
    .run = report,
};
