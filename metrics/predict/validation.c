#include "metrics/predict/validation.h"

#include <math.h>

#include "metrics/predict/label_regression.h"
#include "metrics/predict/profile_method.h"
#include "metrics/predict/weighted_view.h"

static GPtrArray *bases_for(const GPtrArray *flows, const struct flow *target,
                            const char *group_key) {
    GPtrArray *bases = g_ptr_array_new();
    for (unsigned i = 0; i < flows->len; i++) {
        const struct flow *flow = flow_at(flows, i);
        if (group_key ? !g_str_equal(flow_label(flow, group_key), flow_label(target, group_key))
                      : flow != target)
            g_ptr_array_add(bases, flows->pdata[i]);
    }
    return bases;
}

static bool try_signatures(struct validation *validation, const GPtrArray *bases, unsigned index,
                           GError **error) {
    struct prediction **by_method = validation->held_out[index];
    // With only the target left out, the signatures are the same each time.
    bool has_all = bases->len + 1 == validation->flows->len;
    OWNED(pca) map = has_all ? pca_with_last(validation->map, index) : NULL;
    OWNED(predictor)
    predictor = predictor_new(bases, flow_at(validation->flows, index),
                              &(struct predictor_parts){map, validation->profiles}, error);
    if (!predictor)
        return false;
    for (enum method method = 0; method < METHOD_LINEAR; method++) {
        by_method[method] =
            OWN(validation, predictor_run(predictor, method, error), prediction_free);
        if (!by_method[method])
            return false;
        g_free(g_steal_pointer(&by_method[method]->weights));
    }
    by_method[METHOD_MEAN]->bases = NULL;
    by_method[METHOD_MEAN]->distance = NAN;
    return true;
}

static bool try_line(const GPtrArray *bases, const struct flow *target, const char *key,
                     struct prediction *held_out, GError **error) {
    struct label_fit linear;
    double x = 0;
    if (!label_fit_read_label(target, key, &x, error) ||
        !label_fit_make(bases, key, 2, &linear, error))
        return false;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        held_out->percent[outcome] = label_fit_percent(&linear, outcome, x);
    held_out->weighted_failures = fmax(regression_at(&linear.weighted_failures, x), 0);
    held_out->distance = NAN;
    held_out->extrapolates = label_fit_extrapolates(&linear, x);
    return true;
}

static bool check_flows(const GPtrArray *flows, const char *group_key, GError **error) {
    if (flows->len < VALIDATION_FEWEST_BASES)
        return refuse(error,
                      "too few bases: leaving one out needs at least %d campaigns, and has %u; run "
                      "campaigns on more inputs",
                      VALIDATION_FEWEST_BASES, flows->len);
    for (unsigned i = 0; group_key && i < flows->len; i++)
        if (!flow_label(flow_at(flows, i), group_key))
            return refuse(error,
                          "campaign '%s' has no label '%s'; run it again with `label` %s=VALUE, or "
                          "leave it out with `campaign`",
                          flow_at(flows, i)->name, group_key, group_key);
    return true;
}

struct validation *validation_new(const GPtrArray *flows, const char *line_key,
                                  const char *group_key, GError **error) {
    if (!check_flows(flows, group_key, error))
        return NULL;
    OWNED(validation) validation = OBJECT_NEW(validation, .flows = flows);
    validation->map = OWN(validation, predictor_map(flows, NULL), pca_free);
    validation->profiles = OWN(validation, profile_table_new(flows), profile_table_free);
    validation->held_out =
        OWN(validation, g_malloc0_n(flows->len, sizeof *validation->held_out), g_free);
    g_autoptr(GError) no_line = NULL;
    for (unsigned i = 0; i < flows->len; i++) {
        const struct flow *target = flow_at(flows, i);
        g_autoptr(GPtrArray) bases = bases_for(flows, target, group_key);
        if (!try_signatures(validation, bases, i, error))
            return NULL;
        validation->held_out[i][METHOD_LINEAR] =
            OWN(validation, OBJECT_NEW(prediction, 0), prediction_free);
        if (!no_line)
            try_line(bases, target, line_key, validation->held_out[i][METHOD_LINEAR], &no_line);
    }
    validation->method_count = no_line ? METHOD_LINEAR : METHOD_COUNT;
    validation->why_no_line = OWN(validation, no_line ? g_strdup(no_line->message) : NULL, g_free);
    return g_steal_pointer(&validation);
}

struct errors validation_errors(const struct validation *validation, enum method method,
                                enum outcome outcome) {
    struct errors errors = {0};
    for (unsigned i = 0; i < validation->flows->len; i++) {
        double miss = validation->held_out[i][method]->percent[outcome] -
                      fault_counts_percent(&flow_at(validation->flows, i)->all, outcome);
        errors.mean_square += miss * miss / validation->flows->len;
        errors.largest = fmax(errors.largest, fabs(miss));
    }
    return errors;
}

double validation_sampling_error(const struct validation *validation, enum outcome outcome) {
    double sum = 0;
    for (unsigned i = 0; i < validation->flows->len; i++) {
        const struct flow *flow = flow_at(validation->flows, i);
        double percent = fault_counts_percent(&flow->all, outcome);
        sum +=
            percent * (100 - percent) * flow->variance_per_fault / fault_counts_total(&flow->all);
    }
    return sum / validation->flows->len;
}

struct weighted_errors validation_weighted_errors(const struct validation *validation,
                                                  enum method method) {
    double squares = 0, relative_squares = 0, largest = NAN, failing = 0;
    for (unsigned i = 0; i < validation->flows->len; i++) {
        const struct flow *flow = flow_at(validation->flows, i);
        double observed = weighted_failures(flow);
        double miss = validation->held_out[i][method]->weighted_failures - observed;
        squares += miss * miss;
        if (observed == 0)
            continue;
        failing++;
        relative_squares += pow(miss / observed, 2);
        largest = fmax(largest, fabs(miss) / observed);
    }
    double count = failing > 0 ? failing : NAN;
    return (struct weighted_errors){sqrt(squares / validation->flows->len),
                                    100 * sqrt(relative_squares / count), 100 * largest,
                                    weighted_sampling_error(validation->flows)};
}
