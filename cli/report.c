#include "cli/command.h"
#include "cli/summary.h"

static const struct option_spec own_options[] = {
    {"campaign", "NAME|GLOB", "Which campaigns to report (default: all)"},
    {"by", "WHAT", "Break the results down by location, function or category"},
    {"confidence", "PERCENT", "Of the intervals of a sampled campaign (default: 95%)"},
    {0},
};

// 95%, 95 and 0.95 mean the same.
static bool read_confidence(void *context, struct option_value *option, GError **error) {
    double *confidence = context;
    char *rest;
    double number = g_ascii_strtod(option->text, &rest);
    bool has_sign = g_str_equal(rest, "%");
    *confidence = has_sign || number > 1 ? number / 100 : number;
    return ((has_sign || !*rest) && *confidence >= 0.5 && *confidence < 1) ||
           refuse(error, "give at least 50%% and less than 100%%, such as 99%%");
}

// Leaves `*grouping` alone without --by.
static bool read_grouping(const struct options *options, const struct grouping **grouping,
                          GError **error) {
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(char *));
    for (const struct grouping *known = groupings; known->name; known++)
        g_array_append_vals(names, &known->name, 1);
    unsigned choice = names->len;
    if (!options_choice(options, "by", &g_array_index(names, const char *, 0), &choice, error))
        return false;
    if (choice < names->len)
        *grouping = &groupings[choice];
    return true;
}

static bool report(const struct invocation *invocation, GError **error) {
    const struct options *options = invocation->options;
    const struct grouping *grouping = NULL;
    double confidence = DEFAULT_CONFIDENCE;
    if (!read_grouping(options, &grouping, error) ||
        !options_last(options, "confidence", read_confidence, &confidence, error))
        return false;
    OWNED(store) store = store_open(invocation->arguments[0], STORE_READ, error);
    if (!store)
        return false;
    g_auto(GStrv) names = reader_names(store, options_text(options, "campaign"), error);
    return names && summary_print_all(store, (const char *const *)names, grouping, confidence,
                                      invocation->format, error);
}

const struct command report_command = {
    .name = "report",
    .arguments = "RESULTS.db",
    .summary = "Print the outcomes of stored campaigns, per read and weighted",
    .groups = {own_options},
    .run = report,
};
