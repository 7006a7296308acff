#include "metrics/tally/report_figures.h"

#include <math.h>

#include "inject/sampling/margin.h"

static const struct interval no_limits = {NAN, NAN};

const char *view_why_unweighted(const struct tally *tally) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (facts->total_weight > 0)
        return NULL;
    if (facts_have_trigger(facts, "list"))
        return "listed faults stand for no others";
    if (tally->faults_per_run > 1)
        return "a weight is that of one fault, and each run has several";
    if (facts_have_trigger(facts, "read"))
        return "under this model a read stands for no other moment; `trigger` time gives one";
    return "the trigger's moments stand for no others";
}

enum view view_count(const struct tally *tally) {
    return view_why_unweighted(tally) ? VIEW_WEIGHTED : VIEW_COUNT;
}

bool view_counts_reads(const struct tally *tally) {
    return facts_count_reads(&tally->campaign->facts, tally->faults_per_run);
}

const char *view_name(const struct tally *tally, enum view view) {
    if (view == VIEW_WEIGHTED)
        return "weighted";
    return view_counts_reads(tally) ? "per-read" : "per-experiment";
}

bool view_has_limits(const struct tally *tally) {
    return tally->campaign->facts.is_sampled && tally_is_complete(tally) &&
           tally->all.total.faults > 0;
}

double view_least_confidence(const struct tally *tally, double so_far) {
    if (!view_has_limits(tally))
        return so_far;
    return so_far > 0 ? MIN(so_far, tally->confidence) : tally->confidence;
}

double percent_of(long double part, long double whole) {
    return whole > 0 ? (double)(100 * part / whole) : NAN;
}

static struct interval limits_in_percent(struct interval limits, long double whole) {
    return (struct interval){percent_of(limits.low, whole), percent_of(limits.high, whole)};
}

static struct figure plain_figure(uint64_t faults, long double amount, long double total) {
    return (struct figure){faults, amount, percent_of(amount, total), no_limits, no_limits};
}

static double confidence_of_interval(const struct tally *tally) {
    return confidence_of_look(tally->confidence, tally->campaign->facts.margin_checks);
}

// Runs with several faults are drawn with replacement, so nothing bounds the unseen ones.
static uint64_t count_unseen(const struct tally *tally) {
    return tally->faults_per_run > 1
               ? UINT64_MAX / 2
               : facts_choices(&tally->campaign->facts) - tally->all.total.faults;
}

static struct interval share_limits(const struct tally *tally, uint64_t hits, uint64_t trials) {
    if (!view_has_limits(tally) || trials == 0)
        return no_limits;
    return interval_of_share(hits, trials, count_unseen(tally), confidence_of_interval(tally));
}

static bool is_scaled(const struct tally *tally) {
    return tally->campaign->facts.is_sampled && tally->all.total.faults > 0;
}

static long double scale_of(const struct tally *tally) {
    return is_scaled(tally)
               ? (long double)facts_choices(&tally->campaign->facts) / tally->all.total.faults
               : 1;
}

// Campaigns of format 1 drew with the seed as it was given.
static uint64_t key_of_sample(const struct stored_campaign *campaign) {
    uint64_t seed;
    return key_values_number(campaign->text_facts, "mixed_seed", &seed)
               ? seed
               : campaign->config->experiment.faults.seed.value;
}

struct sum_term view_term_of(const struct tally *tally, struct weighted_sample sample,
                             bool is_binomial, bool is_joint) {
    // Runs with several faults stand for no population, so they are not scaled up to one.
    sample.scale = tally->faults_per_run > 1 ? 1 : (double)scale_of(tally);
    if (!view_has_limits(tally))
        return sum_term_exact(sample.scale * sample.weight);
    return (struct sum_term){sample, tally->all.total.faults, is_binomial,
                             key_of_sample(tally->campaign),
                             confidence_of_look(confidence_of_interval(tally), is_joint ? 2 : 1)};
}

static struct sum_term per_read_term(const struct tally *tally, uint64_t hits, double factor,
                                     bool is_joint) {
    uint64_t trials = tally->all.total.per_read;
    if (!view_has_limits(tally) || trials == 0)
        return sum_term_exact(factor * (double)hits);
    double unseen = (double)count_unseen(tally);
    double scale = 1 + unseen / (double)trials, unit = factor / scale;
    struct sum_term term = view_term_of(tally, (struct weighted_sample){0}, true, is_joint);
    term.sample = (struct weighted_sample){scale, unit * (double)hits, unit * unit * (double)hits,
                                           unit * unseen, unit};
    term.draws = trials;
    return term;
}

struct sum_term view_term(const struct tally *tally, const struct count *count, enum view view,
                          double factor, bool is_joint) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (view == VIEW_PER_READ)
        return per_read_term(tally, count->per_read, factor, is_joint);
    struct weighted_sample sample = {
        .weight = factor * (double)count->weight,
        .squares = factor * factor * count->squares,
        .unseen_weight = factor * (double)(facts->total_weight - tally->all.total.weight),
        .heaviest = factor * (facts->is_by_weight ? 1 : (double)facts->scope_cycles),
    };
    return view_term_of(tally, sample, facts->is_by_weight, is_joint);
}

static struct interval weight_limits(const struct tally *tally, const struct count *count) {
    struct sum_term term = view_term(tally, count, VIEW_WEIGHTED, 1, false);
    return view_has_limits(tally) ? interval_of_sum(&term, 1) : no_limits;
}

static long double total_of(const struct tally *tally, const struct tally_row *row,
                            enum view view) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (view == VIEW_PER_READ)
        return (row ? row : &tally->all)->total.per_read;
    return row ? scale_of(tally) * row->total.weight
               : (long double)facts->target_bits * facts->scope_cycles;
}

static struct figure estimate_in(const struct tally *tally, const struct tally_row *row,
                                 const struct count *count, enum view view) {
    long double total = total_of(tally, row, view);
    return view == VIEW_PER_READ
               ? plain_figure(count->per_read, count->per_read, total)
               : plain_figure(count->faults, scale_of(tally) * count->weight, total);
}

// The fault space is known exactly, unlike a row's weight, so shares of it have limits too.
static struct figure figure_in(const struct tally *tally, const struct tally_row *row,
                               const struct count *count, enum view view) {
    long double total = total_of(tally, row, view);
    struct figure figure = estimate_in(tally, row, count, view);
    if (view == VIEW_PER_READ) {
        figure.percent_limits =
            limits_in_percent(share_limits(tally, count->per_read, (uint64_t)total), 1);
    } else {
        figure.amount_limits = weight_limits(tally, count);
        figure.percent_limits = row ? no_limits : limits_in_percent(figure.amount_limits, total);
    }
    return figure;
}

struct figure view_estimate(const struct tally *tally, const struct count *count, enum view view) {
    return estimate_in(tally, NULL, count, view);
}

struct figure view_figure(const struct tally *tally, const struct count *count, enum view view) {
    return figure_in(tally, NULL, count, view);
}

struct interval view_bounds(const struct tally *tally, const struct count *count, bool is_joint) {
    struct tally wider = *tally;
    wider.confidence = is_joint ? (1 + tally->confidence) / 2 : tally->confidence;
    bool has_weights = !view_why_unweighted(tally);
    struct figure figure = view_figure(&wider, count, has_weights ? VIEW_WEIGHTED : VIEW_PER_READ);
    if (view_has_limits(tally))
        return has_weights ? figure.amount_limits : figure.percent_limits;
    double exact = has_weights ? (double)figure.amount : figure.percent;
    return (struct interval){exact, exact};
}

struct row_share view_row_share(const struct tally *tally, const struct tally_row *row,
                                enum outcome outcome) {
    const struct count *own = &row->outcomes[outcome];
    const struct count *all = &tally->all.outcomes[outcome];
    struct figure per_read = figure_in(tally, row, own, VIEW_PER_READ);
    if (view_why_unweighted(tally))
        return (struct row_share){per_read, plain_figure(0, NAN, 0),
                                  percent_of(own->faults, all->faults)};
    return (struct row_share){per_read, figure_in(tally, row, own, VIEW_WEIGHTED),
                              percent_of(own->weight, all->weight)};
}

typedef struct figure figure_finder(const struct tally *tally, const struct tally_row *row,
                                    const struct count *count, enum view view);

static struct distribution distribution_by(figure_finder *find, const struct tally *tally,
                                           const struct tally_row *row, enum view view) {
    const struct tally_row *counts = row ? row : &tally->all;
    long double total = total_of(tally, row, view);
    bool is_weighted = view == VIEW_WEIGHTED;
    uint64_t weight = tally->campaign->facts.total_weight;
    struct count detected =
        count_sum(&counts->outcomes[OUTCOME_DSW], &counts->outcomes[OUTCOME_DHW]);
    struct distribution result = {
        .detected = find(tally, row, &detected, view),
        .total =
            plain_figure(is_weighted ? counts->total.faults : counts->total.per_read, total, total),
        .pruned = plain_figure(0, is_weighted && !row ? total - weight : 0, total),
        .pending = plain_figure(
            0, is_weighted && !row && !is_scaled(tally) ? weight - counts->total.weight : 0, total),
        .coverage = NAN,
        .coverage_limits = no_limits,
    };
    for (int i = 0; i < OUTCOME_COUNT; i++)
        result.outcomes[i] = find(tally, row, &counts->outcomes[i], view);
    if (is_weighted)
        return result;
    const struct figure *failures = &result.outcomes[OUTCOME_VF];
    result.coverage = 100 - failures->percent;
    result.coverage_limits =
        (struct interval){100 - failures->percent_limits.high, 100 - failures->percent_limits.low};
    return result;
}

struct distribution view_distribution(const struct tally *tally, const struct tally_row *row,
                                      enum view view) {
    return distribution_by(figure_in, tally, row, view);
}

struct distribution view_estimates(const struct tally *tally, enum view view) {
    return distribution_by(estimate_in, tally, NULL, view);
}
