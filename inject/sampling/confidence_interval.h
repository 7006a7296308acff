// Confidence intervals for a uniform sample without replacement. They err on the wide side, and
// shrink to a point when the sample is the whole population. `confidence` is like 0.95.
#ifndef INJECT_SAMPLING_CONFIDENCE_INTERVAL_H
#define INJECT_SAMPLING_CONFIDENCE_INTERVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct interval {
    double low, high;
};

struct estimate {
    double value;
    struct interval limits;
};

// For a share from 0 to 1, seen in `hits` of `trials`, with at most `unseen` not sampled.
struct interval interval_of_share(uint64_t hits, uint64_t trials, uint64_t unseen,
                                  double confidence);

struct weighted_sample {
    double scale;           // The population over the number of samples.
    double weight, squares; // Sums over the samples that are of the class in question.
    double unseen_weight;   // Of all that were not sampled, whatever their class.
    double heaviest;        // No member of the population weighs more.
};

// For the weight of one class in the whole population. It holds the estimate, scale x weight.
struct interval interval_of_weight(const struct weighted_sample *sample, double confidence);

// One campaign's part of a sum.
struct sum_term {
    struct weighted_sample sample;
    uint64_t draws;   // The size of the sample, or 0 if the amount is exact.
    bool is_binomial; // Each member of the population weighs 0 or `heaviest`.
    // Samples with the same key may have drawn the same faults. All others are independent.
    uint64_t key;
    double confidence;
};

static inline struct sum_term sum_term_exact(double amount) {
    return (struct sum_term){.sample = {.scale = 1, .weight = amount}};
}

double sum_of_terms(const struct sum_term *terms, size_t count);
// For that sum, at the highest confidence of any term. A single sample among exact terms keeps the
// interval that it has alone.
struct interval interval_of_sum(const struct sum_term *terms, size_t count);

#endif
