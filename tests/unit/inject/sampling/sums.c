// Intervals of sums over strata, by repeated sampling from populations whose totals are known.
#include <glib.h>
#include <math.h>

#include "inject/sampling/confidence_interval.h"
#include "tests/unit/runner.h"

enum { MOST_STRATA = 100, TRIALS = 600, SCALE = 1000000 };

// Each failure of stratum i weighs `growth` to the power of i.
static const struct design {
    unsigned strata, draws;
    double share, growth;
    unsigned alike; // How many strata in a row draw the same faults.
} designs[] = {
    {2, 200, 0.3, 1, 1},   {30, 100, 0.3, 1, 1},   {100, 50, 0.002, 1, 1}, {100, 20, 0.02, 1, 1},
    {10, 100, 0.01, 3, 1}, {3, 100, 0.02, 100, 1}, {20, 30, 0.995, 1, 1},  {5, 10, 0.9, 2, 1},
    {30, 100, 0.2, 1, 10}, {40, 5, 0.5, 1, 1},
};

static struct sum_term term_of(unsigned hits, unsigned draws, double unit, uint64_t key) {
    return (struct sum_term){
        {SCALE, hits * unit, hits * unit * unit, (SCALE - 1.0) * draws * unit, unit},
        draws,
        true,
        key,
        0.95};
}

// Returns the true sum.
static double draw_terms(const struct design *design, GRand *random, struct sum_term *terms) {
    double truth = 0;
    for (unsigned i = 0, hits = 0; i < design->strata; i++) {
        double unit = pow(design->growth, i);
        if (i % design->alike == 0) {
            hits = 0;
            for (unsigned k = 0; k < design->draws; k++)
                hits += g_rand_double(random) < design->share;
        }
        terms[i] = term_of(hits, design->draws, unit, i / design->alike);
        truth += design->share * design->draws * SCALE * unit;
    }
    return truth;
}

// Each side may miss 2.5% of the time, which is 15 trials. Over 27 has a chance of about 0.1%.
TEST_EACH(each_limit_of_a_sum_holds_as_often_as_it_claims, designs) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned too_high = 0, too_low = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct sum_term terms[MOST_STRATA];
        double truth = draw_terms(&designs[_i], random, terms);
        struct interval limits = interval_of_sum(terms, designs[_i].strata);
        too_high += limits.low > truth;
        too_low += limits.high < truth;
    }
    ck_assert_uint_le(too_high, 27);
    ck_assert_uint_le(too_low, 27);
}

// 3,000 of 10,000 draws have the normal limits of 1.96 x sqrt(10,000 x 0.3 x 0.7) = 89.8 draws.
// Adding the strata's own limits would give ten times that.
TEST(many_small_samples_are_as_precise_as_one_large_one) {
    struct sum_term terms[MOST_STRATA];
    for (unsigned i = 0; i < MOST_STRATA; i++)
        terms[i] = term_of(30, 100, 1, i);
    struct interval limits = interval_of_sum(terms, MOST_STRATA);
    ck_assert_double_eq_tol(limits.low / SCALE, 3000 - 89.8, 3);
    ck_assert_double_eq_tol(limits.high / SCALE, 3000 + 89.8, 3);
}

// No hit in n draws has probability (1 - p)^n.
TEST(an_exact_term_only_shifts_the_limits_of_a_sample) {
    struct sum_term terms[] = {sum_term_exact(7), term_of(0, 100, 1, 0)};
    struct interval limits = interval_of_sum(terms, 2);
    ck_assert_double_eq(limits.low, 7);
    ck_assert_double_eq_tol(limits.high, 7 + 100.0 * SCALE * (1 - pow(0.025, 0.01)), 1e-3);
}
