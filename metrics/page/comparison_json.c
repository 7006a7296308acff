// A comparison of two campaigns: its verdict, and the figures behind it.
#include "metrics/compare/conclusion.h"
#include "metrics/page/page_json.h"

enum { FUNCTION_ROWS = 250 };

static json_t *contrasts_json(const struct contrast *contrasts, unsigned count) {
    json_t *list = json_array();
    for (const struct contrast *contrast = contrasts; contrast < contrasts + count; contrast++)
        json_array_append_new(list,
                              json_pack("{so so so ss}", "name", shown_text_json(contrast->name),
                                        "before", number_json(contrast->amounts[SIDE_BEFORE]),
                                        "after", number_json(contrast->amounts[SIDE_AFTER]),
                                        "trend", trend_name(contrast->trend)));
    return list;
}

static json_t *advice_json(const struct comparison *comparison) {
    g_autofree char *advice = verdict_advice(comparison);
    if (!advice)
        return json_null();
    g_auto(GStrv) lines = g_strsplit(advice, "\n    ", -1);
    json_t *list = json_array();
    for (char **line = lines; *line; line++)
        json_array_append_new(list, message_json(*line));
    return list;
}

json_t *comparison_json(const struct comparison *comparison) {
    g_autofree char *verdict = verdict_sentence(comparison);
    bool is_sampled = view_has_limits(comparison->tallies[SIDE_BEFORE]) ||
                      view_has_limits(comparison->tallies[SIDE_AFTER]);
    const GArray *functions = comparison->functions;
    return json_pack("{s[oo] sb so so so so so}", "names",
                     shown_text_json(comparison->tallies[SIDE_BEFORE]->campaign->name),
                     shown_text_json(comparison->tallies[SIDE_AFTER]->campaign->name), "isSampled",
                     is_sampled, "verdict", message_json(verdict), "advice",
                     advice_json(comparison), "outcomes",
                     contrasts_json(comparison->outcomes, OUTCOME_COUNT), "costs",
                     contrasts_json(comparison->costs, COST_COUNT), "functions",
                     contrasts_json((const struct contrast *)functions->data,
                                    MIN(functions->len, FUNCTION_ROWS)));
}
