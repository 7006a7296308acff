// One figure, measured in each round.
#ifndef TESTS_BENCH_SERIES_H
#define TESTS_BENCH_SERIES_H

#include "tests/bench/bench.h"

struct series {
    unsigned count;
    double values[ROUND_LIMIT]; // Ascending.
};

void series_add(struct series *series, double value);

// These need at least one value.
double series_least(const struct series *series);
double series_median(const struct series *series);
double series_most(const struct series *series);

#endif
