#include "cli/summary/gate.h"

#include <math.h>

#include "base/number.h"
#include "metrics/report/view.h"

static bool read_threshold(void *context, struct option_value *option, GError **error) {
    struct gate *gate = context;
    const char *text = option->text;
    if (g_regex_match_simple("^(100|\\d{0,2}\\.\\d+|\\d{1,2}) ?%$", text, G_REGEX_RAW, 0)) {
        gate->percent = g_ascii_strtod(text, NULL);
        return true;
    }
    uint64_t count;
    if (number_parse(text, &count))
        gate->count = (double)count;
    else if (g_regex_match_simple("^\\d(\\.\\d+)?[eE]\\d{1,2}$", text, G_REGEX_RAW, 0))
        gate->count = g_ascii_strtod(text, NULL);
    else
        return refuse(error, "give a weighted count like 250000, or a per-read share like 2.5%%");
    return true;
}

bool gate_read(const struct options *options, struct gate *gate, GError **error) {
    *gate = (struct gate){INFINITY, INFINITY};
    return options_each(options, "fail-above", read_threshold, gate, error);
}

bool gate_check(const struct gate *gate, const struct tally *tally, GError **error) {
    const char *name = tally->campaign->name;
    if (isinf(gate->percent) && isinf(gate->count))
        return true;
    if (!tally_is_complete(tally))
        return give_up(
            error, "campaign '%s' is unfinished, so it cannot pass --fail-above; finish it", name);
    const struct count *failures = &tally->all.outcomes[OUTCOME_VF];
    double percent = view_figure(tally, failures, VIEW_PER_READ).percent;
    long double count = roundl(view_figure(tally, failures, view_count(tally) - 1).amount);
    if (percent > gate->percent)
        return give_up(error, "campaign '%s' has %g%% value failures, which is above %g%%", name,
                       percent, gate->percent);
    return count <= gate->count ||
           give_up(error, "campaign '%s' has value failures in %s %s, which is above %s", name,
                   GROUPED((uint64_t)count), view_why_unweighted(tally) ? "runs" : "bit-cycles",
                   GROUPED((uint64_t)gate->count));
}
