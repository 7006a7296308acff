#include "metrics/predict/predictor.h"

#include <math.h>

#include "base/text.h"
#include "metrics/predict/closest_pair.h"
#include "metrics/predict/profile_method.h"
#include "metrics/predict/weighted_view.h"

// How far outside the bases a target may lie, as a share of their extent.
#define TOLERATED_OVERHANG 0.1
#define NAMED_WEIGHT 0.01

const char *const method_names[] = {
    [METHOD_PROFILE] = "profile", [METHOD_PAIR] = "pair",     [METHOD_NEAREST] = "nearest",
    [METHOD_MEAN] = "mean",       [METHOD_LINEAR] = "linear", [METHOD_COUNT] = NULL,
};

struct pca *predictor_map(const GPtrArray *bases, const struct flow *target) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < bases->len; i++)
        g_array_append_vals(values, flow_at(bases, i)->metrics, METRIC_COUNT);
    if (target)
        g_array_append_vals(values, target->metrics, METRIC_COUNT);
    return pca_new(&g_array_index(values, double, 0), values->len / METRIC_COUNT, METRIC_COUNT);
}

// Compares the target with the smallest box that holds the bases.
static bool lies_outside(const struct predictor *predictor) {
    double extent = 0, overhang = 0;
    for (unsigned axis = 0; axis < predictor->pca->kept; axis++) {
        double low = INFINITY, high = -INFINITY, own = predictor_target_point(predictor)[axis];
        for (unsigned i = 0; i < predictor->bases->len; i++) {
            low = fmin(low, pca_point(predictor->pca, i)[axis]);
            high = fmax(high, pca_point(predictor->pca, i)[axis]);
        }
        extent = hypot(extent, high - low);
        overhang = hypot(overhang, own - CLAMP(own, low, high));
    }
    return overhang > TOLERATED_OVERHANG * extent + ROUNDING;
}

static const char *why_extrapolating(const struct predictor *predictor) {
    double shortest = INFINITY, longest = 0, own = predictor->target->all.executions;
    for (unsigned i = 0; i < predictor->bases->len; i++) {
        shortest = fmin(shortest, flow_at(predictor->bases, i)->all.executions);
        longest = fmax(longest, flow_at(predictor->bases, i)->all.executions);
    }
    if (own > longest)
        return "runs longer than every base";
    if (own < shortest)
        return "runs shorter than every base";
    return lies_outside(predictor) ? "has a signature outside those of the bases" : NULL;
}

static struct predictor *locate_target(const GPtrArray *bases, const struct flow *target,
                                       const struct predictor_parts *known) {
    struct predictor *predictor = OBJECT_NEW(predictor, .bases = bases, .target = target);
    predictor->pca =
        OWN(predictor, known && known->map ? object_ref(known->map) : predictor_map(bases, target),
            pca_free);
    predictor->profiles =
        OWN(predictor, known ? object_ref(known->profiles) : profile_table_new(bases),
            profile_table_free);
    predictor->distances = OWN(predictor, g_new(double, bases->len), g_free);
    for (unsigned i = 0; i < bases->len; i++) {
        predictor->distances[i] = pca_distance(predictor->pca, pca_point(predictor->pca, i),
                                               predictor_target_point(predictor));
        if (predictor->distances[i] < predictor->distances[predictor->nearest] - ROUNDING)
            predictor->nearest = i;
    }
    predictor->why_extrapolating = why_extrapolating(predictor);
    predictor->unseen = profile_unseen_share(bases, target);
    return predictor;
}

struct predictor *predictor_new(const GPtrArray *bases, const struct flow *target,
                                const struct predictor_parts *known, GError **error) {
    if (bases->len >= 2)
        return locate_target(bases, target, known);
    error_set(error, ERROR_BAD_INPUT,
              "too few bases: predicting %s needs at least 2 campaigns, and has %u; run "
              "campaigns on more inputs",
              target->name, bases->len);
    return NULL;
}

struct predictor *predictor_of_one_base(const GPtrArray *bases, const struct flow *target) {
    g_assert(bases->len == 1);
    return locate_target(bases, target, NULL);
}

// The prediction takes `factor` times the faults of this part of a base.
static void add_variance(struct prediction *prediction, const struct flow *base,
                         const struct fault_counts *part, double factor) {
    prediction->variance += factor * factor * fault_counts_total(part) * base->variance_per_fault;
}

// Equations 3.14 to 3.20, which for one base are 3.1 to 3.6. A base without faults in the category
// has no shares to give, so the other's count alone.
static void add_category(const struct predictor *predictor, struct prediction *prediction,
                         enum category category, struct fault_counts *result) {
    const double *weights = prediction->weights;
    double shares[OUTCOME_COUNT] = {0}, weight_of_shares = 0, faults = 0, executions = 0;
    for (unsigned i = 0; i < predictor->bases->len; i++) {
        const struct fault_counts *counts = &flow_at(predictor->bases, i)->categories[category];
        if (weights[i] == 0)
            continue;
        faults += weights[i] * fault_counts_total(counts);
        executions += weights[i] * counts->executions;
        weight_of_shares += fault_counts_total(counts) > 0 ? weights[i] : 0;
        for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            shares[outcome] += weights[i] * fault_counts_percent(counts, outcome) / 100;
    }
    if (faults <= 0)
        return;
    double scale =
        faults / executions * predictor->target->categories[category].executions / weight_of_shares;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        result->faults[outcome] += shares[outcome] * scale;
    for (unsigned i = 0; i < predictor->bases->len; i++) {
        const struct flow *base = flow_at(predictor->bases, i);
        const struct fault_counts *counts = &base->categories[category];
        if (weights[i] > 0 && fault_counts_total(counts) > 0)
            add_variance(prediction, base, counts, weights[i] * scale / fault_counts_total(counts));
    }
}

static void add_means(const GPtrArray *bases, struct prediction *prediction,
                      struct fault_counts *result) {
    for (unsigned i = 0; i < bases->len; i++) {
        const struct flow *base = flow_at(bases, i);
        prediction->weights[i] = 1.0 / bases->len;
        add_variance(prediction, base, &base->all, 100 / fmax(fault_counts_total(&base->all), 1));
        for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            result->faults[outcome] += fault_counts_percent(&base->all, outcome);
    }
}

static struct fault_counts apply(const struct predictor *predictor, enum method method,
                                 struct prediction *prediction) {
    struct fault_counts result = {0};
    if (method == METHOD_PROFILE) {
        result = profile_predict(predictor, prediction);
    } else if (method == METHOD_MEAN) {
        add_means(predictor->bases, prediction, &result);
    } else {
        if (method == METHOD_PAIR)
            closest_pair_choose(predictor, prediction);
        else
            prediction->weights[predictor->nearest] = 1;
        for (enum category category = 0; category < CATEGORY_COUNT; category++)
            add_category(predictor, prediction, category, &result);
    }
    return result;
}

// The same method on the weighted views gives the share of the target's bit-cycles that fails.
static double predict_weighted_failures(const struct predictor *predictor, enum method method) {
    const struct weighted_view *view = predictor->target->weighted;
    if (!view)
        return NAN;
    g_autoptr(GPtrArray) bases = g_ptr_array_sized_new(predictor->bases->len);
    for (unsigned i = 0; i < predictor->bases->len; i++)
        g_ptr_array_add(bases, flow_at(predictor->bases, i)->weighted->observed);
    struct predictor weighted = *predictor;
    weighted.bases = bases;
    weighted.target = view->exposed;
    g_autofree double *weights = g_new0(double, bases->len);
    struct prediction scratch = {.weights = method == METHOD_PROFILE ? NULL : weights,
                                 .distance = predictor->distances[predictor->nearest]};
    struct fault_counts result = apply(&weighted, method, &scratch);
    return view->total * fault_counts_percent(&result, OUTCOME_VF) / 100;
}

static int compare_heaviest_first(const void *left, const void *right, void *context) {
    const double *weights = context;
    double a = weights[*(const unsigned *)left], b = weights[*(const unsigned *)right];
    return (a < b - ROUNDING) - (a > b + ROUNDING);
}

// It names the heaviest, both of a pair, and any others of NAMED_WEIGHT.
static char *name_bases(const double *weights, const GPtrArray *bases) {
    unsigned heaviest = 0, weighted = 0;
    for (unsigned i = 0; i < bases->len; i++) {
        weighted += weights[i] > 0;
        if (weights[i] > weights[heaviest] + ROUNDING)
            heaviest = i;
    }
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < bases->len; i++)
        if (weights[i] > 0 && (i == heaviest || weighted == 2 || weights[i] >= NAMED_WEIGHT))
            g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_heaviest_first, (void *)weights);
    GString *names = g_string_new("");
    for (unsigned i = 0; i < order->len; i++)
        text_append_item(names, ", ", flow_at(bases, g_array_index(order, unsigned, i))->name);
    return g_string_free(names, false);
}

struct prediction *predictor_run(const struct predictor *predictor, enum method method,
                                 GError **error) {
    g_assert(method < METHOD_LINEAR);
    OWNED(prediction) prediction = OBJECT_NEW(prediction, 0);
    prediction->weights = g_new0(double, predictor->bases->len);
    OWN_FIELD(prediction, prediction->weights, g_free);
    prediction->distance = predictor->distances[predictor->nearest];
    struct fault_counts result = apply(predictor, method, prediction);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        prediction->percent[outcome] = fault_counts_percent(&result, outcome);
    prediction->faults = fault_counts_total(&result);
    prediction->weighted_failures = predict_weighted_failures(predictor, method);
    prediction->bases = OWN(prediction, name_bases(prediction->weights, predictor->bases), g_free);
    prediction->extrapolates = predictor->why_extrapolating != NULL;
    if (prediction->faults > 0)
        return g_steal_pointer(&prediction);
    error_set(error, ERROR_BAD_INPUT,
              "the %s method finds no fault in its bases at instructions like those of %s; add a "
              "base with a similar input",
              method_names[method], predictor->target->name);
    return NULL;
}

struct interval prediction_limits(const struct prediction *prediction, enum outcome outcome,
                                  double confidence) {
    return sampling_limits(prediction->percent[outcome], prediction->faults, prediction->variance,
                           confidence);
}
