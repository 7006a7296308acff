#include "cli/command.h"
#include "cli/pool.h"
#include "cli/summary.h"
#include "cli/summary/gate.h"
#include "inject/analysis/margin.h"

static const struct option_spec own_options[] = {
    {"campaign", "NAME|GLOB", "Which campaigns to report (default: all)"},
    {"by", "WHAT",
     "Rank by function, line, variable, register, instruction, bit or exception, or break the "
     "outcomes down by location, category or task"},
    {"top", "N", "Only so many rows of a ranking (default: 20 as text, else all)"},
    {"table", "NAME",
     "Only outcomes, details, latency, observations or comparison (default: all as text, else "
     "outcomes)"},
    {"confidence", "PERCENT", "Of the intervals of a sample (default: the campaign's, or 95%)"},
    {"fail-above", "COUNT|PERCENT",
     "End with status 1 if a campaign has more value failures: a weighted count like 250000, or a "
     "per-read share like 2.5%"},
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

static bool read_top(const struct options *options, struct summary_request *request,
                     GError **error) {
    uint64_t top = 0;
    if (!options_number(options, "top", 1, UINT32_MAX, &top, error))
        return false;
    request->top = (unsigned)top;
    return !top || summary_is_ranking(request) ||
           refuse(error, "--top shortens a ranking; ask for one, such as --by line");
}

static bool check_all(const struct gate *gate, const GPtrArray *tallies, GError **error) {
    for (unsigned i = 0; i < tallies->len; i++)
        if (!gate_check(gate, tallies->pdata[i], error))
            return false;
    return true;
}

static bool report(const struct invocation *invocation, GError **error) {
    const struct options *options = invocation->options;
    struct summary_request request = {.format = invocation->format};
    struct gate gate;
    if (!read_grouping(options, &request, error) || !read_table(options, &request, error) ||
        !read_top(options, &request, error) || !gate_read(options, &gate, error) ||
        !options_share(options, "confidence", LEAST_CONFIDENCE, MOST_CONFIDENCE,
                       &request.confidence, error))
        return false;
    OWNED(store) store = store_open(invocation->arguments[0], STORE_READ, error);
    if (!store)
        return false;
    g_auto(GStrv) names = reader_names(store, options_text(options, "campaign"), error);
    if (names && pool_is_asked(options))
        return pool_print(store, (const char *const *)names, &request, options, error);
    g_autoptr(GPtrArray) tallies =
        names ? summary_count(store, (const char *const *)names, &request, error) : NULL;
    if (!tallies)
        return false;
    summary_print_tallies(tallies, &request);
    return check_all(&gate, tallies, error);
}

const struct command report_command = {
    .name = "report",
    .arguments = "RESULTS.db",
    .summary = "Print the outcomes of stored campaigns, per read and weighted",
    .groups = {own_options, pool_options},
    .run = report,
};
