#include "metrics/predict/regression.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

bool regression_fit(const double *x, const double *y, unsigned count, struct regression *line) {
    if (count < 2)
        return false;
    *line = (struct regression){.count = count,
                                .mean_x = gsl_stats_mean(x, 1, count),
                                .spread = gsl_stats_tss(x, 1, count)};
    gsl_stats_minmax(&line->range.low, &line->range.high, x, 1, count);
    if (!isnormal(line->spread))
        return false;
    double covariances[3];
    gsl_fit_linear(x, 1, y, 1, count, &line->intercept, &line->slope, &covariances[0],
                   &covariances[1], &covariances[2], &line->residual);
    line->explained = line->slope * line->slope * line->spread;
    return true;
}

double regression_at(const struct regression *line, double x) {
    return line->intercept + line->slope * x;
}

static double variance_about(const struct regression *line) {
    return line->residual / (line->count - 2);
}

double regression_p_value(const struct regression *line) {
    if (line->residual == 0)
        return line->explained > 0 ? 0 : NAN;
    return gsl_cdf_fdist_Q(line->explained / variance_about(line), 1, line->count - 2);
}

double regression_r_squared(const struct regression *line) {
    double total = line->explained + line->residual;
    return total > 0 ? line->explained / total : NAN;
}

// `leverage` is the estimate's variance over that of the points.
static struct interval limits_of(const struct regression *line, double estimate, double leverage,
                                 double confidence) {
    double half = gsl_cdf_tdist_Qinv((1 - confidence) / 2, line->count - 2) *
                  sqrt(variance_about(line) * leverage);
    return (struct interval){estimate - half, estimate + half};
}

struct interval regression_slope_limits(const struct regression *line, double confidence) {
    return limits_of(line, line->slope, 1 / line->spread, confidence);
}

struct interval regression_limits_at(const struct regression *line, double x, double confidence) {
    double offset = x - line->mean_x;
    return limits_of(line, regression_at(line, x),
                     1 + 1.0 / line->count + offset * offset / line->spread, confidence);
}
