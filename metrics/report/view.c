#include "metrics/report/view.h"

#include <math.h>

static const struct interval no_limits = {NAN, NAN};

bool view_has_limits(const struct tally *tally) {
    return tally->campaign->facts.is_sampled && tally_is_complete(tally) &&
           tally->all.total.faults > 0;
}

static double percent_of(long double part, long double whole) {
    return whole > 0 ? (double)(100 * part / whole) : NAN;
}

static struct interval limits_in_percent(struct interval limits, long double whole) {
    return (struct interval){percent_of(limits.low, whole), percent_of(limits.high, whole)};
}

static struct figure plain_figure(uint64_t faults, long double amount, long double total) {
    return (struct figure){faults, amount, percent_of(amount, total), no_limits, no_limits};
}

static struct distribution distribution_of_total(uint64_t faults, long double total) {
    return (struct distribution){
        .total = plain_figure(faults, total, total),
        .pruned = plain_figure(0, 0, total),
        .pending = plain_figure(0, 0, total),
        .coverage = NAN,
        .coverage_limits = no_limits,
    };
}

static struct figure per_read_figure(const struct tally *tally, uint64_t hits, uint64_t trials,
                                     double confidence) {
    struct figure figure = plain_figure(hits, hits, trials);
    uint64_t unseen = tally->campaign->facts.population - tally->all.total.faults;
    if (view_has_limits(tally) && trials > 0)
        figure.percent_limits =
            limits_in_percent(interval_of_share(hits, trials, unseen, confidence), 1);
    return figure;
}

static struct distribution per_read(const struct tally *tally, const struct tally_row *row,
                                    double confidence) {
    uint64_t trials = row->total.per_read;
    struct distribution result = distribution_of_total(trials, trials);
    for (int i = 0; i < OUTCOME_COUNT; i++)
        result.outcomes[i] = per_read_figure(tally, row->outcomes[i].per_read, trials, confidence);
    const struct figure *failures = &result.outcomes[OUTCOME_VF];
    result.coverage = 100 - failures->percent;
    result.coverage_limits =
        (struct interval){100 - failures->percent_limits.high, 100 - failures->percent_limits.low};
    return result;
}

static bool is_scaled(const struct tally *tally) {
    return tally->campaign->facts.is_sampled && tally->all.total.faults > 0;
}

static long double scale_of(const struct tally *tally) {
    long double population = tally->campaign->facts.population;
    return is_scaled(tally) ? population / tally->all.total.faults : 1;
}

static struct interval weight_limits(const struct tally *tally, const struct count *count,
                                     double confidence) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    struct weighted_sample sample = {
        .scale = (double)scale_of(tally),
        .weight = (double)count->weight,
        .squares = count->squares,
        .unseen_weight = (double)(facts->total_weight - tally->all.total.weight),
        .heaviest = (double)facts->scope_cycles,
    };
    return view_has_limits(tally) ? interval_of_weight(&sample, confidence) : no_limits;
}

static struct distribution weighted(const struct tally *tally, const struct tally_row *row,
                                    long double total, double confidence) {
    struct distribution result = distribution_of_total(row->total.faults, total);
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        const struct count *count = &row->outcomes[i];
        result.outcomes[i] = plain_figure(count->faults, scale_of(tally) * count->weight, total);
        result.outcomes[i].amount_limits = weight_limits(tally, count, confidence);
    }
    return result;
}

// The fault space is known exactly, unlike a row's total, so shares of it have limits too.
static struct distribution weighted_whole(const struct tally *tally, double confidence) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    long double space = (long double)facts->target_bits * facts->scope_cycles;
    struct distribution result = weighted(tally, &tally->all, space, confidence);
    for (int i = 0; i < OUTCOME_COUNT; i++)
        result.outcomes[i].percent_limits =
            limits_in_percent(result.outcomes[i].amount_limits, space);
    result.pruned = plain_figure(0, space - facts->total_weight, space);
    if (!is_scaled(tally))
        result.pending = plain_figure(0, facts->total_weight - tally->all.total.weight, space);
    return result;
}

struct distribution view_distribution(const struct tally *tally, const struct tally_row *row,
                                      enum view view, double confidence) {
    if (view == VIEW_PER_READ)
        return per_read(tally, row ? row : &tally->all, confidence);
    if (row)
        return weighted(tally, row, scale_of(tally) * row->total.weight, confidence);
    return weighted_whole(tally, confidence);
}
