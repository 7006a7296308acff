// Computes the figures of a report from a tally, in the per-read or the weighted view.
// docs/reference/reports.md defines them. A figure that does not apply is NaN.
#ifndef METRICS_TALLY_REPORT_FIGURES_H
#define METRICS_TALLY_REPORT_FIGURES_H

#include "inject/sampling/confidence_interval.h"
#include "metrics/tally/tally.h"

// The first is "per experiment" where the faults were not chosen by their reads.
enum view { VIEW_PER_READ, VIEW_WEIGHTED, VIEW_COUNT };

struct figure {
    uint64_t faults;    // The experiments behind it.
    long double amount; // Faults, or bit-cycles; a fault space can have more than 2^64.
    double percent;     // Of the distribution's total.
    struct interval amount_limits, percent_limits;
};

struct distribution {
    struct figure outcomes[OUTCOME_COUNT];
    struct figure detected; // DSW and DHW.
    struct figure total;
    // These have an amount only in the weighted view of a whole campaign.
    struct figure pruned;  // Never read, so without impact.
    struct figure pending; // Not yet run.
    double coverage;       // In percent. Per read only.
    struct interval coverage_limits;
};

// Returns the distribution of one of the tally's rows, or of the whole campaign if `row` is NULL.
struct distribution view_distribution(const struct tally *tally, const struct tally_row *row,
                                      enum view view);
// That of the whole campaign without confidence limits, which take long to find.
struct distribution view_estimates(const struct tally *tally, enum view view);
// Returns the figure for some of the faults, as a share of the whole campaign.
struct figure view_figure(const struct tally *tally, const struct count *count, enum view view);
// The same without its confidence limits.
struct figure view_estimate(const struct tally *tally, const struct count *count, enum view view);

// Returns the confidence limits of the faults' amount: in bit-cycles, or without weights in percent
// of the runs. For an exhaustive campaign both are the amount. With `is_joint` the interval takes
// only half of the risk, so that two such intervals hold together (Bonferroni).
struct interval view_bounds(const struct tally *tally, const struct count *count, bool is_joint);

// Returns the amount of some faults, times `factor`, as a term of a sum over campaigns. `is_joint`
// is as above.
struct sum_term view_term(const struct tally *tally, const struct count *count, enum view view,
                          double factor, bool is_joint);
// The same for faults of a finished campaign whose weights the caller has worked out. This fills in
// the scale.
struct sum_term view_term_of(const struct tally *tally, struct weighted_sample sample,
                             bool is_binomial, bool is_joint);

// How much of one outcome a row accounts for.
struct row_share {
    struct figure per_read; // Its percent is of the row's own faults.
    struct figure weighted; // NaN without that view.
    double percent;         // Of the whole campaign's count: weighted, if it has weights.
};

struct row_share view_row_share(const struct tally *tally, const struct tally_row *row,
                                enum outcome outcome);

// Returns how many views the campaign has. They are the first of enum view.
enum view view_count(const struct tally *tally);
// Returns why the campaign has no weighted view, or NULL if it has one.
const char *view_why_unweighted(const struct tally *tally);
bool view_counts_reads(const struct tally *tally);
// Returns "per-read", "per-experiment" or "weighted".
const char *view_name(const struct tally *tally, enum view view);

// Only a finished sample has limits: faults run in order of time, so a part of one is not uniform.
bool view_has_limits(const struct tally *tally);

// For the level to state of several campaigns' limits. Returns the lower of `so_far` and the
// tally's confidence, where 0 stands for having no limits.
double view_least_confidence(const struct tally *tally, double so_far);

// Returns NaN unless `whole` is positive.
double percent_of(long double part, long double whole);

#endif
