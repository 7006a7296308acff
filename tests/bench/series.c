#include "tests/bench/series.h"

void series_add(struct series *series, double value) {
    g_assert(series->count < ROUND_LIMIT);
    unsigned i = series->count++;
    for (; i > 0 && series->values[i - 1] > value; i--)
        series->values[i] = series->values[i - 1];
    series->values[i] = value;
}

double series_least(const struct series *series) {
    return series->values[0];
}

double series_median(const struct series *series) {
    return (series->values[(series->count - 1) / 2] + series->values[series->count / 2]) / 2;
}

double series_most(const struct series *series) {
    return series->values[series->count - 1];
}
