#include "inject/sampling/confidence_interval.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/compare.h"

typedef double distribution_function(double x, double a, double b);

// The point between `near` (the centre) and `far` past which `tail` of the distribution lies.
// GSL's own inverses fail to converge for large parameters. Its beta distribution may give NaN too,
// but only close to the centre, and the comparison takes that as not in the tail.
static double quantile(distribution_function *tail_at, double a, double b, double tail, double near,
                       double far) {
    enum { HALVINGS = 56 };
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (near + far) / 2;
        if (tail_at(middle, a, b) <= tail)
            far = middle;
        else
            near = middle;
    }
    return far;
}

// Clopper and Pearson's interval. It is for sampling with replacement, which has heavier tails.
struct interval interval_of_share(uint64_t hits, uint64_t trials, uint64_t unseen,
                                  double confidence) {
    double tail = (1 - confidence) / 2;
    double k = (double)hits, n = (double)trials, rest = (double)unseen;
    double low = hits > 0 ? quantile(gsl_cdf_beta_P, k, n - k + 1, tail, k / n, 0) : 0;
    double high = hits < trials ? quantile(gsl_cdf_beta_Q, k + 1, n - k, tail, k / n, 1) : 1;
    return (struct interval){fmax(low, k / (n + rest)), fmin(high, (k + rest) / (n + rest))};
}

// GSL's gamma distribution fails for shapes near a million. From this one on, Wilson and Hilferty's
// cube of a normal variable is the same to seven digits.
enum { LARGE_SHAPE = 10000 };

// Of the gamma distribution with that mean and variance. `side` is -1 for the lower tail, else 1.
static double gamma_quantile(double mean, double variance, double tail, int side) {
    if (mean == 0)
        return 0;
    double shape = mean * mean / variance, scale = variance / mean;
    double deviations = side * gsl_cdf_ugaussian_Qinv(tail);
    if (shape >= LARGE_SHAPE)
        return mean * pow(1 - 1 / (9 * shape) + deviations / (3 * sqrt(shape)), 3);
    if (side < 0)
        return quantile(gsl_cdf_gamma_P, shape, scale, tail, mean, 0);
    double beyond = mean + sqrt(variance / tail); // By Chebyshev's inequality.
    return quantile(gsl_cdf_gamma_Q, shape, scale, tail, mean, beyond);
}

// What is known of an estimated amount.
struct moments {
    double estimate, deviation;
    double missed;      // What one more sampled fault could add to the estimate.
    double least, most; // The bounds that the faults outside the sample leave.
};

static struct moments moments_of(const struct weighted_sample *sample) {
    return (struct moments){.estimate = sample->scale * sample->weight,
                            .deviation = sample->scale * sqrt(sample->squares),
                            .missed = sample->scale * fmin(sample->heaviest, sample->unseen_weight),
                            .least = sample->weight,
                            .most = sample->weight + sample->unseen_weight};
}

// Fay and Feuer's gamma interval for a weighted sum of counts. A few heavy faults can hold most of
// the weight and all be missed, so the upper limit allows for one more of the heaviest.
static struct interval gamma_interval(struct moments of, double confidence) {
    double tail = (1 - confidence) / 2, variance = of.deviation * of.deviation;
    double low = gamma_quantile(of.estimate, variance, tail, -1);
    double high =
        gamma_quantile(of.estimate + of.missed, variance + of.missed * of.missed, tail, 1);
    return (struct interval){fmin(fmax(low, of.least), of.most),
                             fmax(fmin(high, of.most), of.estimate)};
}

struct interval interval_of_weight(const struct weighted_sample *sample, double confidence) {
    return gamma_interval(moments_of(sample), confidence);
}

static struct interval interval_of_term(const struct sum_term *term) {
    const struct weighted_sample *sample = &term->sample;
    if (!term->is_binomial || sample->heaviest == 0)
        return interval_of_weight(sample, term->confidence);
    double unseen = round(sample->unseen_weight / sample->heaviest);
    struct interval share = interval_of_share((uint64_t)round(sample->weight / sample->heaviest),
                                              term->draws, (uint64_t)unseen, term->confidence);
    double whole = sample->scale * sample->heaviest * (double)term->draws;
    return (struct interval){share.low * whole, share.high * whole};
}

// A sample has a fixed size, so a class that fills much of it varies less than a Poisson count. As
// in Agresti and Coull's interval, a few added draws keep the variance above 0 if it fills all.
static struct moments moments_of_term(const struct sum_term *term) {
    enum { ADDED_DRAWS = 4 };
    struct weighted_sample sample = term->sample;
    sample.squares -= sample.weight * sample.weight / ((double)term->draws + ADDED_DRAWS);
    return moments_of(&sample);
}

// Variances add up for independent estimates. For others, adding the deviations allows for any
// correlation.
static void add_moments(struct moments *sum, struct moments part, bool is_independent) {
    sum->estimate += part.estimate;
    sum->deviation =
        is_independent ? hypot(sum->deviation, part.deviation) : sum->deviation + part.deviation;
    sum->missed = is_independent ? fmax(sum->missed, part.missed) : sum->missed + part.missed;
    sum->least += part.least;
    sum->most += part.most;
}

static int compare_keys(const void *a, const void *b) {
    return order_of(((const struct sum_term *)a)->key, ((const struct sum_term *)b)->key);
}

static struct interval interval_of_samples(GArray *samples) {
    g_array_sort(samples, compare_keys);
    const struct sum_term *terms = (const struct sum_term *)samples->data;
    struct moments sum = {0}, alike = {0};
    double confidence = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        confidence = fmax(confidence, terms[i].confidence);
        add_moments(&alike, moments_of_term(&terms[i]), false);
        if (i + 1 == samples->len || terms[i + 1].key != terms[i].key) {
            add_moments(&sum, alike, true);
            alike = (struct moments){0};
        }
    }
    return gamma_interval(sum, confidence);
}

double sum_of_terms(const struct sum_term *terms, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += terms[i].sample.scale * terms[i].sample.weight;
    return sum;
}

struct interval interval_of_sum(const struct sum_term *terms, size_t count) {
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof *terms);
    double exact = 0;
    for (size_t i = 0; i < count; i++)
        if (terms[i].draws)
            g_array_append_val(samples, terms[i]);
        else
            exact += sum_of_terms(&terms[i], 1);
    struct interval limits = samples->len == 1
                                 ? interval_of_term((const struct sum_term *)samples->data)
                                 : interval_of_samples(samples);
    return (struct interval){exact + limits.low, exact + limits.high};
}
