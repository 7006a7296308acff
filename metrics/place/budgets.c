#include "metrics/place/budgets.h"

#include <math.h>

#include "base/number.h"

static const double largest_share_of_run = 100;

static bool add_share(struct budgets *budgets, double share, GError **error) {
    unsigned at = 0;
    while (at < budgets->count && budgets->shares[at] < share)
        at++;
    if (at < budgets->count && budgets->shares[at] == share)
        return true;
    if (budgets->count == BUDGET_LIMIT)
        return refuse(error, "there are over %d budgets; give fewer", BUDGET_LIMIT);
    memmove(&budgets->shares[at + 1], &budgets->shares[at], (budgets->count++ - at) * sizeof share);
    budgets->shares[at] = share;
    return true;
}

// In "2,5%" the comma could be a decimal one, so each part of a list has its own sign.
static bool read_shares(void *context, struct option_value *option, GError **error) {
    struct budgets *budgets = context;
    g_auto(GStrv) parts = g_strsplit(option->text, ",", -1);
    double most = budgets->kind == BUDGET_MTO ? 1 : largest_share_of_run;
    for (char **part = parts; *part; part++) {
        g_strstrip(*part);
        double share = 0;
        if ((parts[1] && !g_str_has_suffix(*part, "%")) ||
            !number_parse_share(*part, 0, most, &share))
            return refuse(error, "give a share from 0%% to %g%%, or a list like 2.5%%,5%%,10%%",
                          100 * most);
        if (!add_share(budgets, share, error))
            return false;
    }
    return parts[0] || refuse(error, "give a share, such as 10%%");
}

bool budgets_read(const struct options *options, struct budgets *budgets, GError **error) {
    bool has_mto = options_find(options, "mto") != NULL;
    bool has_budget = options_find(options, "budget") != NULL;
    if (has_mto && has_budget)
        return refuse(error, "--budget and --mto are two ways to say one thing; leave one out");
    if (!has_mto && !has_budget) {
        *budgets = (struct budgets){BUDGET_DEADLINES, 1, {NAN}};
        return true;
    }
    *budgets = (struct budgets){.kind = has_mto ? BUDGET_MTO : BUDGET_RUN_TIME};
    return options_each(options, has_mto ? "mto" : "budget", read_shares, budgets, error);
}
